import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testSomni } from '../../support/test-somni.js';
import { readValues } from '../support.js';
import { claude, codex, type Line, langsmith } from './lines.js';

const TASK = 'Regenerate the tables. Always use single quotes in this repo.';
const [WRONG, RIGHT] = ['python gen.py', 'python3 gen.py'];
const ERROR = 'bash: python: command not found';

const { run, model, human, ai, tool } = langsmith;
const shell = (id: string, command: string): Line => ai('', { id, name: 'shell', args: { command } });
const turns = [human(TASK), shell('c1', WRONG), tool('c1', ERROR), shell('c2', RIGHT), tool('c2', 'ok')];
const step = (id: string, command: string, content: string): Line => ({
  source: 'agent',
  tool_calls: [{ tool_call_id: id, function_name: 'shell', arguments: { command } }],
  observation: { results: [{ source_call_id: id, content }] },
});
const steps = [{ source: 'user', message: TASK }, step('c1', WRONG, ERROR), step('c2', RIGHT, 'ok')];

/** One session in each format. `file` makes a file of its first parts. */
const SESSIONS = [
  {
    format: 'claude-code',
    call: (command: string) => ['Bash', { command }] as const,
    parts: claude.transcript('s1', [
      claude.user(`<system-reminder>Always answer in French.</system-reminder>\n${TASK}`),
      claude.answer('m1', { type: 'text', text: 'Running it.' }),
      claude.answer('m1', claude.bash('c1', WRONG)),
      claude.result('c1', `Exit code 127\n${ERROR}`, true),
      claude.answer('m2', claude.bash('c2', RIGHT)),
      claude.result('c2', 'ok'),
    ]),
  },
  {
    format: 'codex',
    call: (cmd: string) => ['exec_command', { cmd }] as const,
    parts: codex.rollout({ id: 's1' }, [
      codex.message('user', '# AGENTS.md instructions for /repo\n\nAlways answer in French.'),
      codex.event({ type: 'user_message', message: TASK }),
      codex.message('user', TASK),
      codex.call('c1', 'exec_command', { cmd: WRONG }),
      codex.output('c1', `Process exited with code 127\nOutput:\n${ERROR}`),
      codex.call('c2', 'exec_command', { cmd: RIGHT }),
      codex.output('c2', 'Process exited with code 0\nOutput:\nok'),
    ]),
  },
  {
    format: 'atif',
    parts: steps,
    file: (parts: Line[]) => [{ schema_version: 'ATIF-v1.4', session_id: 's1', steps: parts }],
  },
  {
    format: 'langsmith',
    parts: [
      run('s1', 'l1', 'llm', [0, 1], model(turns.slice(0, 1), shell('c1', WRONG))),
      run('s1', 'x1', 'tool', [2, 3], { name: 'shell', inputs: { command: WRONG }, outputs: { output: turns[2] } }),
      run('s1', 'l2', 'llm', [4, 5], model(turns.slice(0, 3), shell('c2', RIGHT))),
      run('s1', 'l3', 'llm', [6, 7], model(turns, ai('The tables are new.'))),
    ],
  },
].map((session) => ({
  call: (command: string) => ['shell', { command }] as const,
  file: (parts: Line[]) => parts,
  ...session,
}));

describe.each(SESSIONS)('a session in the $format format', ({ format, parts, file, call }) => {
  it('is stored once as its file grows, and teaches the fix and the preference', async () => {
    const somni = testSomni();
    for (let length = 2; length <= parts.length; length++) {
      expect(await somni.send(...file(parts.slice(0, length)))).toMatchObject({ skipped: [] });
    }
    const idsOf = (events: { id?: string }[]) => events.map(({ id }) => id);
    expect(idsOf((await somni.session('s1')).events)).toEqual(idsOf(readValues(file(parts)).events));

    await somni.dream();
    expect(await somni.check(...call('python other.py'))).toMatchObject([{ text: expect.stringContaining('python3') }]);
    expect(await somni.check(...call('python3 other.py'))).toEqual([]);
    expect(await somni.notes({ kind: 'preference' })).toMatchObject([
      { text: 'Always use single quotes in this repo.' },
    ]);
  });

  it('is read without a crash, whichever of its values is replaced', () => {
    const text = JSON.stringify(file(parts));
    const odd = fc.constantFrom(null, 7, '', 'x', true, [], [null], {}, { type: {} });
    const readWith = (place: number, value: unknown): void => {
      let count = 0;
      const values = JSON.parse(text, (key, old) => (key !== '' && count++ % 41 === place ? value : old));
      expect(readValues(values, format).events.every(({ id }) => id)).toBe(true);
    };
    fc.assert(fc.property(fc.nat(40), odd, readWith), { seed: 1, numRuns: 150 });
  });
});
