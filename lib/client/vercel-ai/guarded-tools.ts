import type { Verdict } from '../agents/advisor.js';
import type { Warning } from '../index.js';
import type { CallPart, Tool } from './sdk.js';

/** The error of a call that a warning stopped. Its message is what the model reads. */
export class BlockedCallError extends Error {
  override readonly name = 'BlockedCallError';

  constructor(
    message: string,
    readonly warnings: readonly Warning[],
  ) {
    super(message);
  }
}

/** A verdict that is at hand, or else the promise of one. */
export type Judge = (call: CallPart) => Verdict | Promise<Verdict>;

export function guardedTools(tools: Readonly<Record<string, Tool>>, judge: Judge): Record<string, Tool> {
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, guarded(name, tool, judge)]));
}

function guarded(toolName: string, tool: Tool, judge: Judge): Tool {
  if (!tool?.execute) return tool;
  const execute: Tool['execute'] = (input, options) => {
    const run = ({ stop, warnings }: Verdict): unknown => {
      if (stop) throw new BlockedCallError(stop, warnings);
      return tool.execute?.(input, options);
    };
    // The SDK tells a streaming tool by what `execute` returns at once, so the check is made beforehand. Only a call
    // from inside another tool is checked here.
    const verdict = judge({ type: 'tool-call', toolCallId: options?.toolCallId, toolName, input });
    return verdict instanceof Promise ? verdict.then(run).then(finalOutput) : run(verdict);
  };
  // A spread would lose getters, methods and the properties that the SDK hides.
  return Object.create(Object.getPrototypeOf(tool), {
    ...Object.getOwnPropertyDescriptors(tool),
    execute: { value: execute, enumerable: true, writable: true, configurable: true },
  });
}

async function finalOutput(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}
