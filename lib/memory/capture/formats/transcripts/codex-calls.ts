import type { LogEvent } from '../../log.js';
import type { Reading } from '../messages/reading.js';
import { type Fields, fieldsIn, idIn } from '../values.js';
import type { CodexEvents, Origin } from './codex-events.js';
import { type Ending, endingOf, type Run } from './codex-output.js';

type Result = Extract<LogEvent, { type: 'tool_result' }>;

/** A command that never ends, such as a server, is forgotten after this many later calls. */
const MOST_CALLS = 200;

interface Call {
  /** The process that it writes to or waits for. */
  readonly process?: string;
  /** What the screen was told, which often comes first. */
  shown?: Ending;
  result?: Result;
  running?: string;
}

/** Joins what a rollout says of each call: its output, the event of its end, and later polls of its process. */
export class CodexCalls {
  private readonly calls = new Map<string | undefined, Call>();
  private lastSearch?: Result;

  constructor(
    private readonly events: CodexEvents,
    private readonly reading: Reading,
  ) {}

  /** Takes note of the calls among the events of an item. */
  made(events: readonly LogEvent[]): void {
    for (const event of events) {
      if (event.type === 'tool_result' && !event.text) this.lastSearch = event;
      if (event.type !== 'tool_call' || event.tool === 'web_search') continue;
      const process = event.tool === 'write_stdin' ? idIn(fieldsIn(event.input).session_id) : undefined;
      this.calls.set(event.call, { process });
      if (this.calls.size > MOST_CALLS) this.calls.delete(this.calls.keys().next().value);
    }
  }

  readOutput(item: Fields, origin: Origin): void {
    const id = idIn(item.call_id ?? item.id);
    const call = this.calls.get(id) ?? {};
    const ending = endingOf(item.output, this.reading.leaveOut);
    const { error = ending.error, blocked, durationMs = ending.durationMs } = call.shown ?? {};
    call.result = this.addResult(id, { ...ending, error, blocked: blocked || ending.blocked, durationMs }, origin);
    call.running = ending.running;
    const started = call.process && [...this.calls.values()].findLast(({ running }) => running === call.process);
    if (started && !ending.running) finish(started, ending);
  }

  /** A call that the model's items lack was made by a script of the model's, and is told here alone. */
  readRun(run: Run, origin: Origin): void {
    const call = this.calls.get(run.call);
    if (call?.result) return void finish(call, run);
    if (call) return void Object.assign(call, { shown: run });
    const id = this.reading.call(run.call, run.tool, run.input);
    const isTold = this.addResult(id, run, origin) !== undefined;
    if (!isTold && run.tool === 'web_search' && this.lastSearch) this.lastSearch.text ||= run.text;
  }

  private addResult(call: string | undefined, ending: Ending, origin: Origin): Result | undefined {
    this.reading.result({ ...ending, call });
    const result = this.events.add(this.reading.take(), origin).find((event) => event.type === 'tool_result');
    return result && Object.assign(result, { durationMs: ending.durationMs });
  }
}

/** A command that outlived its call would pass for a success, whatever became of it. */
function finish(call: Call, { text, error }: Ending): void {
  const { result, running } = call;
  if (!result || result.blocked || error === undefined) return;
  result.error = error;
  if (running) result.text = text.startsWith(result.text) ? text : result.text + text;
  call.running = undefined;
}
