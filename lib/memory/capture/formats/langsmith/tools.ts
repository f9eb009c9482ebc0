import { canonicalJson, type Json } from '../../../json.js';
import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';
import { isByModel } from '../history/event-key.js';
import { outputText } from '../messages/content.js';
import { eventsOfMessages, isMessage } from '../messages/index.js';
import { fieldsIn, jsonIn, listIn } from '../values.js';
import { durationOf, type Run } from './runs.js';

type Call = Extract<LogEvent, { type: 'tool_call' }>;
type Result = Extract<LogEvent, { type: 'tool_result' }>;

/** LangGraph pauses and hands over by raising these, and a person stops a run with the last two. */
export const NO_FAILURE = /^(?:GraphInterrupt|NodeInterrupt|ParentCommand|CancelledError|KeyboardInterrupt|Abort)/;

/** Pairs the tool runs of a trace with the calls that its model made. */
export class ToolRuns {
  private readonly unrun: Call[] = [];
  /** By call, what no model has been sent yet. A run that no model asked for brings its own call. */
  private readonly untold = new Map<string, LogEvent[]>();

  constructor(private readonly leaveOut: LeaveOut) {}

  expect(reply: readonly LogEvent[]): void {
    for (const event of reply) if (event.type === 'tool_call') this.unrun.push(event);
  }

  add(run: Run): void {
    if (NO_FAILURE.test(run.error ?? '')) return void this.leaveOut('interrupted tool run');
    const returned = this.returnedBy(run);
    const input = jsonIn(soleValue(run.inputs ?? {}, 'input'));
    const named = run.call ?? returned.call;
    const asked = this.claim(named, run.name, input);
    const call = asked?.call ?? named ?? run.id;
    const events: LogEvent[] = asked
      ? []
      : [{ type: 'tool_call', call, tool: run.name ?? 'unknown', input, at: run.start }];
    if (run.end || run.outputs || run.error) {
      const failure = run.error && { text: run.error, error: true };
      events.push({
        text: '',
        ...returned,
        ...failure,
        type: 'tool_result',
        call,
        at: run.end,
        durationMs: durationOf(run),
      });
    }
    this.untold.set(call, events);
  }

  /** Gives the results in a model's input what their runs know. Ids may recur, so only the last of each is meant. */
  complete(history: readonly LogEvent[], isWhole = false): LogEvent[] {
    const first = isWhole ? 0 : history.findLastIndex(isByModel);
    return history.map((event, index) => {
      const ran = event.type === 'tool_result' && index >= first ? this.untold.get(event.call)?.at(-1) : undefined;
      if (ran?.type !== 'tool_result') return event;
      this.untold.delete(ran.call);
      return { ...event, at: ran.at, durationMs: ran.durationMs, ...(ran.error && { error: true }) };
    });
  }

  /** What no model was sent. */
  rest(): LogEvent[] {
    return [...this.untold.values()].flat();
  }

  private claim(call: string | undefined, tool: string | undefined, input: Json): Call | undefined {
    const candidates = this.unrun.filter((made) => (call ? made.call === call : made.tool === tool));
    const claimed = candidates.find((made) => canonicalJson(made.input) === canonicalJson(input)) ?? candidates[0];
    if (claimed) this.unrun.splice(this.unrun.indexOf(claimed), 1);
    return claimed;
  }

  /** A tool returns a message, a command that holds one, or any value. */
  private returnedBy({ outputs }: Run): Partial<Result> {
    const output = outputs && soleValue(outputs, 'output', 'outputs');
    const messages = [output, ...listIn(fieldsIn(fieldsIn(output).update).messages)].filter(isMessage);
    const result = eventsOfMessages(messages, this.leaveOut).findLast((event) => event.type === 'tool_result');
    return result ?? { text: outputText(output, this.leaveOut) };
  }
}

/** The tracer puts a value that is no dictionary under one of these keys. */
function soleValue(fields: Record<string, unknown>, ...keys: string[]): unknown {
  const [key = '', ...others] = Object.keys(fields);
  return others.length === 0 && keys.includes(key) ? fields[key] : fields;
}
