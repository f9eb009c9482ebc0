import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { repositorySpace } from '../../lib/cli/repository-space.js';
import { testCli } from '../support/run-cli.js';
import { type Step, turnLines } from './transcript.js';

export const filesIn = (folder: string): string[] =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** Stands in for Claude Code: it keeps transcripts, and runs the commands of the settings file through a shell. */
export function testClaude(settings = {}) {
  const cli = testCli(settings);
  const project = join(cli.home, 'my api');
  const settingsFile = join(cli.home, '.claude', 'settings.json');
  const stateFolder = join(cli.data, 'claude-code');
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: cli.home, SOMNI_DATA: cli.data, SOMNI_EMBEDDER: 'none', ...settings };
  mkdirSync(project);
  const connect = (...args: string[]) => cli.ok(['connect', 'claude-code', ...args]);
  const transcriptOf = (session: string) => join(cli.home, '.claude', 'projects', '-my-api', `${session}.jsonl`);

  const record = (
    session: string,
    prompt: string,
    steps: Step[] = [],
    { file = transcriptOf(session), cwd = project, ...more } = {},
  ) => {
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, turnLines(session, cwd, prompt, steps, more));
  };

  /** Insists on a clean exit, and gives what the hook tells Claude Code. */
  const feed = async (event: string, input: string | undefined, more = {}) => {
    const [{ command }] = JSON.parse(readFileSync(settingsFile, 'utf8')).hooks[event].at(-1).hooks;
    const child = spawn(command, { shell: true, cwd: project, env: { ...env, ...more } });
    if (input !== undefined) child.stdin.end(input);
    const [[code], stdout, stderr] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    expect(code, stderr).toBe(0);
    if (stdout === '') return undefined;
    const { hookEventName, ...answer } = JSON.parse(stdout).hookSpecificOutput;
    expect(hookEventName).toBe(event);
    return answer;
  };

  const hook = (event: string, session: string, fields = {}, more = {}) => {
    const common = {
      session_id: session,
      transcript_path: transcriptOf(session),
      cwd: project,
      permission_mode: 'default',
    };
    return feed(event, JSON.stringify({ ...common, hook_event_name: event, ...fields }), more);
  };
  const beforeBash = (session: string, command: string, fields = {}, more = {}) =>
    hook(
      'PreToolUse',
      session,
      { tool_name: 'Bash', tool_input: { command }, tool_use_id: 'toolu_1', ...fields },
      more,
    );

  const waiting = () => filesIn(stateFolder).filter((path) => path.endsWith('.json'));
  const eventually = (read) => expect.poll(read, { timeout: 50_000, interval: 50 });
  /** A dream's job is added before its capture's is removed, so one look can miss both, but not two. */
  const settled = () => eventually(() => [...waiting(), ...waiting()]).toEqual([]);
  const log = () =>
    existsSync(join(stateFolder, 'hooks.log')) ? readFileSync(join(stateFolder, 'hooks.log'), 'utf8') : '';
  const space = repositorySpace(project);
  return {
    ...cli,
    project,
    space,
    settingsFile,
    stateFolder,
    connect,
    transcriptOf,
    record,
    feed,
    hook,
    beforeBash,
    waiting,
    eventually,
    settled,
    log,
  };
}
