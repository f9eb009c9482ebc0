// What Claude Code runs. It starts before each tool call, so it is CommonJS, which Node loads sooner, and it runs the
// bundles that scripts/bundle-hook.mjs makes. After `tsc` alone there are none, and the same code runs more slowly.
import fs = require('node:fs');
import v8 = require('node:v8');
import vm = require('node:vm');

type Hooks = typeof import('../lib/cli/claude-code/hook.js');
type Helpers = typeof import('../lib/cli/claude-code/helper.js');

const HELPERS = './somni-helper/helper.js';
const BUNDLE = `${__dirname}/somni-hook.bundle`;
/** The sanitizer's large patterns run a few times on a short text, and to optimize them takes longer than to start Node. */
const QUICK_PATTERNS = '--no-regexp-optimization --no-regexp-peephole-optimization --regexp-tier-up-ticks=100';

/** The file holds the source, a zero byte, and V8's code for that source, which another version of Node passes over. */
function loadBundle(): Hooks {
  const bytes = fs.readFileSync(BUNDLE);
  const end = bytes.indexOf(0);
  const script = new vm.Script(bytes.toString('utf8', 0, end), {
    filename: BUNDLE,
    cachedData: bytes.subarray(end + 1),
  });
  // V8 takes no cached code once a flag has changed, not even for Node's own modules, so those come first.
  for (const name of ['node:crypto', 'node:net', 'node:os', 'node:perf_hooks', 'node:timers/promises']) require(name);
  v8.setFlagsFromString(QUICK_PATTERNS);
  return script.runInThisContext()(require);
}

async function main([role, ...words]: string[]): Promise<void> {
  if (role === 'recall' || role === 'work') {
    const isBundled = fs.existsSync(`${__dirname}/${HELPERS}`);
    const helpers: Helpers = await import(isBundled ? HELPERS : '../lib/cli/claude-code/helper.js');
    return helpers.runHelper(role, words);
  }
  // libsql makes a whole diagnostic report to learn which C library is here. Without one it has a quicker way.
  process.report.getReport = () => ({});
  const hooks = fs.existsSync(BUNDLE) ? loadBundle() : await import('../lib/cli/claude-code/hook.js');
  await hooks.runHook(__filename, words);
}

function giveUp(error: unknown): void {
  console.error(`somni: ${error}`);
  // Claude Code shows any other code as an error, and takes 2 for a refusal.
  process.exit(0);
}

process.on('uncaughtException', giveUp);
main(process.argv.slice(2)).then(() => process.exit(0), giveUp);
