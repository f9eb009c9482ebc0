// Times the check before a tool against `node -e 0`, with no server. Usage: node bench/hooks.mjs [ROUNDS]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { repositorySpace } from '../dist/lib/cli/repository-space.js';
import { shellWord } from '../dist/lib/cli/views/words.js';
import { readConfig } from '../dist/lib/runtime/config.js';
import { openLocal } from '../dist/lib/runtime/local.js';

const ROUNDS = Number(process.argv[2] ?? 60);
const WARM_UP_ROUNDS = 3;
const LIMIT = 3;
const PITFALLS = { Bash: 150, Edit: 50 };
const EARLIER_CALLS = 200;

const home = mkdtempSync(join(tmpdir(), 'somni-bench-'));
const repository = join(home, 'api');
const transcript = join(home, 'transcript.jsonl');
// Nothing is inherited: NODE_OPTIONS or NODE_EXTRA_CA_CERTS would slow Node's start, and so flatter the ratio.
const env = { PATH: process.env.PATH, HOME: home, SOMNI_DATA: join(home, 'data'), SOMNI_EMBEDDER: 'none' };

const pitfall = (tool, field, words, more = {}) => ({
  kind: 'pitfall',
  action: 'advise',
  text: `Calls of ${tool} with \`${words}\` fail in this repository, because the target was renamed.`,
  fix: `Use \`${words}-all\` in its place.`,
  trigger: { tool, when: [{ field, has: words }], ...more },
});

async function writePitfalls() {
  const somni = openLocal(readConfig(env), { logger: console });
  const notes = [
    ...Array.from({ length: PITFALLS.Bash - 1 }, (_, n) => pitfall('Bash', 'command', `make target${n}`)),
    pitfall('Bash', 'command', 'make deploy', { unlessAfter: 'WebFetch' }),
    ...Array.from({ length: PITFALLS.Edit }, (_, n) => pitfall('Edit', 'file_path', `generated${n}`)),
  ];
  for (const note of notes) {
    const headers = { authorization: `Bearer ${somni.adminKey}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ ...note, space: repositorySpace(repository) });
    const response = await somni.fetch(new Request('http://localhost/v1/notes', { method: 'POST', headers, body }));
    if (!response.ok) throw new Error(await response.text());
  }
  await somni.close();
}

function writeTranscript() {
  const lines = Array.from({ length: EARLIER_CALLS }, (_, n) => [
    { type: 'tool_use', id: `toolu_${n}`, name: 'Read', input: { file_path: `src/part${n}.ts` } },
    { type: 'tool_result', tool_use_id: `toolu_${n}`, content: 'export const part = 1;\n'.repeat(400) },
  ]).flatMap((blocks) => blocks.map((block) => JSON.stringify({ message: { content: [block] } })));
  writeFileSync(transcript, lines.join('\n'));
}

function connect() {
  const somni = fileURLToPath(new URL('../dist/bin/somni.js', import.meta.url));
  execFileSync(process.execPath, [somni, 'connect', 'claude-code', '--no-import'], { env });
  return JSON.parse(readFileSync(join(home, '.claude', 'settings.json'), 'utf8')).hooks.PreToolUse[0].hooks[0].command;
}

/** Through a shell, as Claude Code runs a hook. */
function time({ name, command, call, warns = false }, round) {
  const session = { session_id: 'bench', transcript_path: transcript, cwd: repository, hook_event_name: 'PreToolUse' };
  const input = JSON.stringify({ ...session, tool_use_id: `toolu_now${round}`, ...call });
  const began = performance.now();
  const { stdout, status } = spawnSync(command, { shell: true, env, input, encoding: 'utf8' });
  const ms = performance.now() - began;
  if (status !== 0 || stdout.includes('renamed') !== warns) throw new Error(`"${name}" gave the wrong answer.`);
  return ms;
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const bash = (command) => ({ tool_name: 'Bash', tool_input: { command, description: 'Build the project' } });

try {
  mkdirSync(repository);
  execFileSync('git', ['init', '--quiet', repository], { env });
  await writePitfalls();
  writeTranscript();
  const command = connect();
  const edit = {
    file_path: 'src/app.ts',
    old_string: 'let a = 1;\n'.repeat(20),
    new_string: 'let b = 2;\n'.repeat(80),
  };
  const cases = [
    { name: 'node -e 0', command: `${shellWord(process.execPath)} -e 0` },
    { name: 'a tool with no pitfalls', command, call: { tool_name: 'Read', tool_input: { file_path: 'src/app.ts' } } },
    { name: 'Bash, nothing matches', command, call: bash('cd packages/api && npm test 2>&1 | tail -20') },
    { name: 'Edit, nothing matches', command, call: { tool_name: 'Edit', tool_input: edit } },
    { name: 'Bash, warns', command, call: bash('cd packages/api && make target7 2>&1 | tail -20'), warns: true },
    { name: 'Bash, warns from the transcript', command, call: bash('make deploy'), warns: true },
  ];
  // The cases take turns, and each is set against Node's start in the same round, so that other load cancels out.
  const all = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, (_, round) => cases.map((one) => time(one, round)));
  const rounds = all.slice(WARM_UP_ROUNDS);
  const rows = cases.map(({ name }, n) => ({
    case: name,
    'median ms': Math.round(median(rounds.map((round) => round[n]))),
    'median ratio': Number(median(rounds.map((round) => round[n] / round[0])).toFixed(2)),
  }));
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]}, ${ROUNDS} rounds`,
  );
  console.table(rows);
  if (rows.some((row) => row['median ratio'] > LIMIT)) process.exitCode = 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
