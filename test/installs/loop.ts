import { expect } from 'vitest';

const LESSON = 'use `amount_cents` instead';
const WARNED = 4;

/** The README's five commands, on the default data folder. Gives what they said on standard error. */
export async function runLoop(project, env = {}) {
  project.copy('examples/week.jsonl');
  let said = '';
  const somni = async (args, exitCode = 0) => {
    const { code, stdout, stderr } = await project.run(['somni', ...args], env);
    expect(code, stderr).toBe(exitCode);
    said += stderr;
    return stdout;
  };
  await somni(['ingest', 'week.jsonl']);
  expect(await somni(['dream'])).toContain('amount_cents');
  expect(await somni(['notes', '--json'])).toContain(LESSON);
  expect(await somni(['inject', 'Sum up revenue from the orders', '--user', 'u1'])).toContain('amount_cents');
  expect(await somni(['check', 'sql', '{"query": "SELECT avg(total) FROM orders"}'], WARNED)).toContain(LESSON);
  return said;
}
