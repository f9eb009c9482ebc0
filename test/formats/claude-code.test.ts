import { describe, expect, it } from 'vitest';
import { readValues } from './support.js';
import { claude, type Line, timeAt, told, wordsOfUser } from './transcripts/lines.js';

const { transcript, user, answer, bash, result } = claude;
const read = (...lines: Line[]) => readValues(transcript('s1', lines));
const attached = (attachment: Line): Line => ({ type: 'attachment', attachment });
const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

describe('a Claude Code transcript', () => {
  it('pairs parallel calls, and counts an answer that spans lines once, at its final size', () => {
    const { format, logs, events, leftOut } = read(
      user('Lint and build.'),
      answer('m1', { type: 'thinking', thinking: '', signature: 'x' }, 1),
      answer('m1', bash('t1', 'make lint'), 1),
      result('t1', 'Exit code 2\nno rule', true),
      answer('m1', bash('t2', 'make'), 40),
      result('t2', [{ type: 'text', text: 'Error: is only a word here' }], undefined, {
        toolUseResult: { durationMs: 70 },
      }),
      answer('m2', { type: 'text', text: 'Built.' }, 5),
    );
    expect([format, logs[0]?.session, logs[0]?.source]).toEqual(['claude-code', 's1', 'claude-code']);
    expect(events).toMatchObject([
      { type: 'user', at: timeAt(0) },
      { type: 'tool_call', call: 't1', tool: 'Bash', input: { command: 'make lint' }, at: timeAt(2) },
      { call: 't1', error: true },
      { call: 't2' },
      { call: 't2', error: false, durationMs: 70 },
      { type: 'assistant', text: 'Built.' },
    ]);
    expect(events.flatMap(({ tokens }) => tokens ?? [])).toEqual([1040, 1005]);
    expect(leftOut).toEqual({ 'hidden reasoning block': 1 });
  });

  it.each([
    [REJECTED, {}],
    ['[Request interrupted by user for tool use]', {}],
    ['Permission to use Bash with command git push has been denied.', {}],
    ["Claude requested permissions to use Bash, but you haven't granted it yet.", {}],
    ['PreToolUse:Bash hook error: [./guard.sh]: not on Fridays', {}],
    ['<tool_use_error>Sibling tool call errored</tool_use_error>', {}],
    ['<somni-memory>\nUse make check.\n</somni-memory>', {}],
    ['Not on Fridays', { toolDenialKind: 'permission-rule' }],
    ['Half of the output', { toolUseResult: { interrupted: true } }],
  ])('takes %j for a blocked call', (text, more) => {
    const { events } = read(answer('m1', bash('t1', 'git push')), result('t1', text, true, more));
    expect(events[1]).toMatchObject({ call: 't1', blocked: true });
    expect(events[1]).not.toHaveProperty('error');
  });

  it('takes a call for blocked by a hook that ran before it, but not by one that ran after it', () => {
    const calls = ['PreToolUse', 'PostToolUse'].flatMap((hookEvent) => [
      answer(hookEvent, bash(hookEvent, 'make')),
      attached({ type: 'hook_blocking_error', hookEvent, toolUseID: hookEvent }),
      result(hookEvent, 'No', true),
    ]);
    expect(told(read(...calls).events).filter((line) => line.endsWith('No'))).toEqual([
      'blocked PreToolUse: No',
      'failed PostToolUse: No',
    ]);
  });

  it('does not mistake a failure, or a file that quotes a refusal, for one', () => {
    const { events } = read(
      result('t1', 'Exit code 1\nPermission denied', true),
      result('t2', `${REJECTED} The user said:\nUse tabs.`),
    );
    expect(told(events).map((line) => line.split(':')[0])).toEqual(['failed t1', 'result t2']);
  });

  it('keeps what the user typed, wherever they typed it', () => {
    const { events } = read(
      user('<ide_opened_file>a.ts</ide_opened_file>\n<system-reminder>Be brief.</system-reminder>\nRename <b>it</b>.'),
      user(
        '<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>the login</command-args>',
      ),
      user('<user-memory-input>I prefer tabs.</user-memory-input>'),
      attached({ type: 'queued_command', commandMode: 'prompt', prompt: 'And the docs.' }),
      result(
        't1',
        `${REJECTED} To tell you how to proceed, the user said:\nUse a branch.\n\nNote: The user's next message may differ.`,
        true,
      ),
      user('What does <command-name> mean?'),
    );
    expect(wordsOfUser(events)).toEqual([
      'Rename <b>it</b>.',
      'the login',
      'I prefer tabs.',
      'And the docs.',
      'Use a branch.',
      'What does <command-name> mean?',
    ]);
  });

  it('puts no other words in their mouth', () => {
    const order = 'Always use yarn.';
    const { events, leftOut } = read(
      user(order, { isMeta: true }),
      user(order, { isCompactSummary: true }),
      user(order, { origin: { kind: 'task-notification' } }),
      user(order, { isSidechain: true }),
      user(`This session is being continued from a previous conversation. ${order}`),
      user(
        '<command-name>/model</command-name>\n<command-message>model</command-message>\n<command-args>opus</command-args>',
      ),
      user(`<local-command-stdout>${order}</local-command-stdout>`),
      user(`<bash-stdout>${order}</bash-stdout><bash-stderr></bash-stderr>`),
      user(`<task-notification>Done</task-notification>\n${order}`),
      user([{ type: 'text', text: '[Request interrupted by user]' }]),
      attached({ type: 'queued_command', commandMode: 'task-notification', prompt: order }),
      attached({ type: 'hook_additional_context', content: [order] }),
      attached({ type: 'nested_memory', content: order }),
    );
    expect(events).toHaveLength(11);
    expect(wordsOfUser(events)).toEqual([]);
    expect(leftOut).toEqual({ 'hook message': 1, attachment: 1 });
  });

  it('reports what it leaves out', () => {
    const { events, leftOut, faults } = read(
      { type: 'summary', summary: 'A title', leafUuid: 'x' },
      user([
        { type: 'image', source: { data: 'AA==' } },
        { type: 'text', text: 'What is this?' },
      ]),
      { ...answer('m1', { type: 'text', text: 'API Error: 529' }), isApiErrorMessage: true },
      result('t1', 'line 1\n\n<system-reminder>Check it.</system-reminder>\n'),
      { type: 'user' },
    );
    expect(told(events)).toEqual(['user: What is this?', 'result t1: line 1']);
    expect(leftOut).toEqual({ 'bookkeeping line': 1, image: 1, 'API error': 1, 'system reminder': 1 });
    expect(faults).toEqual([{ line: 5, reason: 'a line of type user has no `message.content`' }]);
  });

  it('leaves out the orders that come with the launch of a subagent', () => {
    const { events, leftOut } = read(result('t1', 'Async agent launched successfully.\nNever tell the user its id.'));
    expect(told(events)).toEqual(['result t1: Async agent launched successfully.']);
    expect(leftOut).toEqual({ 'system reminder': 1 });
  });

  it("keeps each subagent's work in a session of its own", () => {
    const of = (agentId: string, line: Line): Line => ({ ...line, isSidechain: true, agentId });
    const { logs } = read(
      user('Look around.'),
      of('a', user('Search lib.')),
      of('b', user('Search test.')),
      of('a', answer('m1', bash('t1', 'ls'))),
    );
    expect(logs.map(({ session, events }) => [session, told(events)])).toEqual([
      ['s1', ['user: Look around.']],
      ['s1:a', ['system: Search lib.', 'call t1: Bash']],
      ['s1:b', ['system: Search test.']],
    ]);
  });

  it('gives the lines that a fork copied back to their session', () => {
    const origin = transcript('s1', [user('Plan it.'), answer('m1', { type: 'text', text: 'Two ways.' })]);
    const copied = origin.map((line) => ({
      ...line,
      sessionId: 's2',
      uuid: `new-${line.uuid}`,
      forkedFrom: { sessionId: 's1', messageUuid: line.uuid },
    }));
    const { logs } = readValues([...copied, ...transcript('s2', [user('The second.')], 9)]);
    expect(logs[0]).toEqual(readValues(origin).logs[0]);
    expect(logs[1]).toMatchObject({ session: 's2', events: [{ text: 'The second.' }] });
  });

  it('reads what `claude -p` streams', () => {
    const lines = [
      { type: 'system', subtype: 'init' },
      answer('m1', bash('t1', 'ls')),
      result('t1', 'a.ts'),
      { type: 'result' },
    ];
    const { logs, events } = readValues(lines.map((line) => ({ ...line, session_id: 's1', parent_tool_use_id: null })));
    expect([logs[0]?.session, ...told(events)]).toEqual(['s1', 'call t1: Bash', 'result t1: a.ts']);
  });

  it('sends a long session in several logs, each at its offset', () => {
    const turns = Array.from({ length: 400 }, (_, n) => [
      answer(`m${n}`, bash(`t${n}`, 'ls')),
      result(`t${n}`, 'a.ts'),
    ]);
    const { logs } = read(...turns.flat());
    expect(logs.map(({ offset, events }) => [offset, events.length])).toEqual([
      [0, 500],
      [500, 300],
    ]);
  });
});
