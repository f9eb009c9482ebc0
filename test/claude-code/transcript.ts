/** A call, what it printed, and whether it failed. */
export type Step = [tool: string, input: object, result: string, failed?: boolean];

export const bash = (command: string, description: string, result: string, exitCode = 0): Step => [
  'Bash',
  { command, description },
  exitCode ? `Exit code ${exitCode}\n${result}` : result,
  exitCode > 0,
];

export const MISSING_SCRIPT =
  'npm error Missing script: "tests"\nnpm error\nnpm error Did you mean this?\nnpm error   npm test';
export const MISTAKE = [
  bash('npm run tests', 'Run the tests', MISSING_SCRIPT, 1),
  bash('npm run test:unit', 'Run the unit tests', '12 passing'),
];

/** One turn as Claude Code writes it. The ids of its calls are `SESSION-TURN-STEP`. */
export function turnLines(session: string, cwd: string, prompt: string, steps: Step[], { turn = 0, ...more } = {}) {
  const messages = [
    { role: 'user', content: prompt },
    ...steps.flatMap(([name, input, content, failed = false], step) => {
      const id = `${session}-${turn}-${step}`;
      return [
        { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content, is_error: failed }] },
      ];
    }),
    { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
  ];
  const lines = messages.map((message, n) => {
    const timestamp = new Date(Date.now() - 60_000 + 1000 * turn + n).toISOString();
    return {
      type: message.role,
      uuid: `${session}-${turn}-line-${n}`,
      sessionId: session,
      cwd,
      timestamp,
      message,
      ...more,
    };
  });
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}
