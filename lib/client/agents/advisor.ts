import { EarlierCalls } from '../earlier-calls.js';
import { clip } from '../json.js';
import type { Session } from '../session.js';
import type { Warning } from '../types/context.js';
import { renderWarnings } from '../warnings.js';
import { inKeyOrder } from './identity.js';
import type { MemoryOptions } from './options.js';
import { type Call, type FinishedCall, looksFailed, STOPPED } from './results.js';

/** The server searches by the last few, and repeats none of them back. */
const RECENT_TURNS = 20;
const LONGEST_TURN = 2000;

export interface Verdict {
  readonly warnings: readonly Warning[];
  /** What the model is told, if the call must not run. */
  readonly stop?: string;
}

export interface Recalled {
  readonly task: string;
  readonly context: string;
}

/** It outlives a run, and the messages that a framework drops. */
const earlierBySession = new WeakMap<Session, EarlierCalls>();

/** What memory tells an agent, and when it stops a call: the same in every framework. */
export class Advisor {
  private readonly earlier: EarlierCalls;

  constructor(
    private readonly session: Session,
    private readonly options: MemoryOptions,
  ) {
    this.earlier = earlierBySession.get(session) ?? new EarlierCalls();
    earlierBySession.set(session, this.earlier);
  }

  /** The task is the user's last turn. */
  async recall(turns: readonly { readonly role: string; readonly text: string }[]): Promise<Recalled> {
    const spoken = turns.filter(({ role, text }) => role !== 'system' && text.trim());
    const asked = spoken.findLast(({ role }) => role === 'user');
    const task = asked?.text ?? '';
    const others = spoken.filter((turn) => turn !== asked).slice(-RECENT_TURNS);
    const recent = others.map(({ text }) => clip(text, LONGEST_TURN));
    return { task, context: await this.session.recall(task, { recent, budgetBytes: this.options.budgetBytes }) };
  }

  /** `history` has the calls that the conversation shows, so a retry is known in any process. */
  async before(call: Call, history: readonly FinishedCall[]): Promise<Verdict> {
    this.noteAll(history);
    const warnings = await this.session.check(call.tool, call.input, { after: this.earlier.list() });
    const blocks = warnings.filter(({ action }) => action === 'block');
    const stopsOnce = this.options.advice === 'stop-once' && warnings.length > 0 && !wasStopped(call, history);
    if (blocks.length === 0 && !stopsOnce) return { warnings };
    const heading = blocks.every(({ retry }) => retry)
      ? 'Change the call, or send it again unchanged if this does not apply:'
      : 'A rule forbids it, so do not send it again:';
    return { warnings, stop: `${STOPPED}\n${renderWarnings(warnings, heading)}` };
  }

  /** A call counts for those after it as soon as it has run, also within one step. */
  ran({ id, tool, input }: Call): void {
    this.earlier.note({ type: 'tool_call', call: id, tool, input });
    this.earlier.note({ type: 'tool_result', call: id, text: '' });
  }

  /** What to show with the results of the last `count` calls, by call id. `verdicts` are of those checked already. */
  async remarks(
    history: readonly FinishedCall[],
    count: number,
    verdicts: ReadonlyMap<string, Verdict>,
  ): Promise<(readonly [string, string])[]> {
    const firstUnseen = Math.max(0, history.length - count);
    this.noteAll(history.slice(0, firstUnseen));
    const remarkOn = async (call: FinishedCall) => [call.id, await this.remark(call, verdicts.get(call.id))] as const;
    return Promise.all(history.slice(firstUnseen).map(remarkOn));
  }

  private async remark({ tool, input, result }: FinishedCall, verdict: Verdict | undefined): Promise<string> {
    if (result.blocked) return '';
    const options = { after: this.earlier.list() };
    const [fixes, advice] = await Promise.all([
      looksFailed(result) ? this.session.fixes(tool, input, result.text, options) : [],
      verdict?.warnings ?? this.session.check(tool, input, options),
    ]);
    const once = new Map([...fixes, ...advice].map((warning) => [warning.note, warning]));
    return renderWarnings([...once.values()], 'Known about this call from earlier sessions:');
  }

  private noteAll(history: readonly FinishedCall[]): void {
    for (const call of history) if (!call.result.blocked) this.ran(call);
  }
}

function wasStopped(call: Call, history: readonly FinishedCall[]): boolean {
  const stopped = history.filter(({ tool, result }) => tool === call.tool && result.text === STOPPED);
  return stopped.some(({ input }) => inKeyOrder(input) === inKeyOrder(call.input));
}
