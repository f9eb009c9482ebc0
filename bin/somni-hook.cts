// What Claude Code runs. It starts before each tool call, so it is CommonJS, which Node loads sooner, and it runs the
// bundle that scripts/bundle-hook.mjs makes. After `tsc` alone there is none, and the same code runs more slowly.
import fs = require('node:fs');

type Hooks = typeof import('../lib/cli/claude-code/hook.js');

const BUNDLE = `${__dirname}/somni-hook.bundle.cjs`;

async function main([role, ...words]: string[]): Promise<void> {
  if (role === 'recall' || role === 'work') {
    return (await import('../lib/cli/claude-code/helper.js')).runHelper(role, words);
  }
  const hooks: Hooks = fs.existsSync(BUNDLE) ? require(BUNDLE) : await import('../lib/cli/claude-code/hook.js');
  await hooks.runHook(__filename, words);
}

function giveUp(error: unknown): void {
  console.error(`somni: ${error}`);
  // Claude Code shows any other code as an error, and takes 2 for a refusal.
  process.exit(0);
}

process.on('uncaughtException', giveUp);
main(process.argv.slice(2)).then(() => process.exit(0), giveUp);
