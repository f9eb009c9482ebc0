import { toJson } from './json.js';
import type { EarlierCall } from './types/context.js';
import type { LogEvent } from './types/logs.js';

const MAX_NAMES = 1000;
const WHOLE_CALLS = 50;
const LONGEST_INPUT = 4096;

type Call = Exclude<EarlierCall, string>;

/** What a session has called, for triggers with `after` and `unlessAfter`. A call counts once it has run. */
export class EarlierCalls {
  private readonly open = new Map<string, Call>();
  private readonly made = new Map<string, Call>();
  private readonly tools = new Map<string, string>();

  note(event: LogEvent): void {
    if (event.type === 'tool_call' && typeof event.tool === 'string' && event.tool) {
      const input = toJson(event.input);
      const call = { tool: event.tool, input: input.length <= LONGEST_INPUT ? JSON.parse(input) : undefined };
      putLatest(this.open, event.call, call, MAX_NAMES);
    } else if (event.type === 'tool_result') {
      const call = this.open.get(event.call);
      this.open.delete(event.call);
      if (!call || event.blocked) return;
      putLatest(this.made, toJson(call), call, WHOLE_CALLS);
      putLatest(this.tools, call.tool, call.tool, MAX_NAMES);
    }
  }

  /** The latest calls in full, after the names of tools that were called only before those. */
  list(): EarlierCall[] {
    const whole = [...this.made.values()];
    return [...[...this.tools.keys()].filter((tool) => !whole.some((call) => call.tool === tool)), ...whole];
  }
}

function putLatest<Value>(map: Map<string, Value>, key: string, value: Value, most: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as string);
}
