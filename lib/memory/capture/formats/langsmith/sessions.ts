import { isDefined } from '../../../collections.js';
import { hashKey } from '../../../scope.js';
import type { LogEvent } from '../../log.js';
import type { Findings } from '../format.js';
import { isByModel, isTurn, keyOf, openingLength } from '../history/event-key.js';
import type { Exchange } from '../history/exchange.js';
import { Histories } from '../history/index.js';
import { headIn } from '../keeping.js';
import { SessionLogs } from '../transcripts/session-logs.js';
import { idIn } from '../values.js';
import { exchangesOf } from './exchanges.js';
import type { Run, Trace } from './runs.js';
import { verdictsOf } from './verdicts.js';

/** In a run's metadata. The `session_id` beside it names the tracing project. */
const THREAD_KEYS = ['thread_id', 'session_id', 'conversation_id'];

/** Makes sessions of traces, which it must be given in the order that they started. */
export class TraceSessions {
  private readonly histories: Histories;
  /** By the turns so far, the session of each conversation that names no thread. */
  private readonly unthreaded = new Map<string, string>();

  constructor(
    private readonly findings: Findings,
    private readonly source: string,
  ) {
    this.histories = new Histories(findings, source);
  }

  add({ id, runs: all }: Trace): void {
    const runs = all.filter((run) => this.isPosted(run));
    const line = runs[0]?.line;
    if (line === undefined) return;
    // The tags of the runs below the root are LangChain's own.
    const holders = [
      ...runs.flatMap(({ envelopes, metadata }) => [...envelopes, { metadata }]),
      { tags: runs.find(({ parent }) => !parent)?.tags },
    ];
    const head = headIn(holders, line, this.findings);
    if (!head) return;
    const { space, user, ...keeping } = head;
    const { exchanges, rest } = exchangesOf(runs, this.findings);
    const thread = labelOf(runs, THREAD_KEYS);
    const session = thread ?? this.sessionOf(id, user, exchanges);
    const common = { space, user, session, keeping };
    const after = exchanges.map((exchange) => this.histories.add({ ...exchange, ...common })).at(-1);
    if (rest.length > 0) this.histories.add({ ...common, line, after, history: [], reply: rest, replyId: id });
    const logs = new SessionLogs(this.findings, { ...head, session, source: this.source });
    for (const run of runs) logs.add(verdictsOf(run, !thread, this.findings.leaveOut), run.line, run.id);
    logs.send();
  }

  end(): void {
    this.histories.end();
  }

  /** A patch need not say what kind of run it ends. */
  private isPosted(run: Run): boolean {
    if (run.type) return true;
    const what = run.characters > 0 ? 'a patch' : 'feedback';
    this.findings.fault(`${what} belongs to a run that is not in this input; import them together`, run.line);
    return false;
  }

  /** A trace is a session, unless its history is all that an earlier trace said. */
  private sessionOf(trace: string, user: string | undefined, exchanges: readonly Exchange[]): string {
    const markOf = (events: readonly LogEvent[]): string | undefined => {
      const turns = events.slice(0, events.findLastIndex(isByModel) + 1).filter(isTurn);
      return openingLength(turns) === undefined ? undefined : hashKey(user, turns.map(keyOf).join());
    };
    const session = exchanges.map(({ history }) => this.unthreaded.get(markOf(history) ?? '')).find(isDefined) ?? trace;
    for (const { history, reply = [] } of exchanges) {
      // An answer ends a turn. Two traces that only made the same call are two conversations.
      const mark = reply.at(-1)?.type === 'assistant' ? markOf([...history, ...reply]) : undefined;
      if (mark) this.unthreaded.set(mark, session);
    }
    return session;
  }
}

function labelOf(runs: readonly Run[], keys: readonly string[]): string | undefined {
  return runs.flatMap(({ metadata }) => keys.map((key) => idIn(metadata[key]))).find(isDefined);
}
