import type { LogEvent } from '../../log.js';
import type { Findings } from '../format.js';
import { keyOf } from '../history/event-key.js';
import type { Exchange } from '../history/exchange.js';
import { measured } from '../messages/index.js';
import { inputOf, outputOf, tokensOf } from './messages.js';
import { asHarness, withOwnWords } from './question.js';
import { durationOf, lineageOf, type Run } from './runs.js';
import { ToolRuns } from './tools.js';

export interface Told {
  readonly exchanges: Exchange[];
  /** Tool runs that no model was told of, and an answer that no model gave. */
  readonly rest: LogEvent[];
}

/** What happened in a trace. Its model runs tell that. Without any, its root does. */
export function exchangesOf(runs: readonly Run[], findings: Findings): Told {
  const byId = new Map(runs.map((run) => [run.id, run]));
  const root = runs.find(({ parent, type }) => !parent && type !== 'llm' && type !== 'tool');
  const tools = new ToolRuns(findings.leaveOut);
  if (root && !runs.some(({ type }) => type === 'llm')) return toldByRoot(root, runs, tools, findings);
  const exchanges: Exchange[] = [];
  for (const run of runs) {
    if (run.type === 'tool') tools.add(run);
    else if (run.type !== 'llm') findings.leaveOut(run.type === 'retriever' ? 'retriever run' : 'chain run');
    else {
      const isInTool = lineageOf(run, byId).some(({ type }) => type === 'tool');
      const sent = tools.complete(inputOf(run, findings.leaveOut));
      const reply = replyOf(run, outputOf(run, findings.leaveOut));
      if (sent.length + reply.length === 0) findings.leaveOut('model run without messages');
      tools.expect(reply);
      exchanges.push({
        line: run.line,
        at: run.start,
        replyId: run.id,
        history: isInTool ? sent.map(asHarness) : sent,
        reply,
      });
    }
  }
  if (!root) return { exchanges, rest: tools.rest() };
  const question = inputOf(root, () => undefined).findLast((event) => event.type === 'user');
  const histories = withOwnWords(
    exchanges.map(({ history }) => history),
    question?.type === 'user' ? question.text : undefined,
  );
  return {
    exchanges: exchanges.map((exchange, index) => ({ ...exchange, history: histories[index] ?? [] })),
    rest: [...tools.rest(), ...ownAnswerOf(root, exchanges)],
  };
}

function toldByRoot(root: Run, runs: readonly Run[], tools: ToolRuns, findings: Findings): Told {
  const output = outputOf(root, findings.leaveOut);
  // A graph returns its whole state, with the question and the turns before it.
  const answered = output.findLastIndex(({ type }) => type === 'user') + 1;
  const history = answered > 0 ? output.slice(0, answered) : inputOf(root, findings.leaveOut);
  tools.expect(output.slice(answered));
  for (const run of runs) {
    if (run.type === 'tool') tools.add(run);
    else if (run !== root || history.length + output.length === 0) findings.leaveOut('chain run');
  }
  const events = tools.complete(output.slice(answered), true);
  // Only the end is known of the model's turns, and they must not sort after the results of their calls.
  const lastRan = events.findLastIndex(({ at }) => at);
  const reply = [...events.slice(0, lastRan + 1), ...replyOf(root, events.slice(lastRan + 1))];
  const asked = measured(history, { at: root.start });
  return {
    exchanges: [{ line: root.line, at: root.start, replyId: root.id, history: asked, reply }],
    rest: tools.rest(),
  };
}

function replyOf(run: Run, events: readonly LogEvent[]): LogEvent[] {
  return measured(events, { at: run.end, tokens: tokensOf(run), durationMs: durationOf(run), costUsd: run.costUsd });
}

/** What the application answered, if that is not what a model said last. */
function ownAnswerOf(root: Run, exchanges: readonly Exchange[]): LogEvent[] {
  const answer = outputOf(root, () => undefined).at(-1);
  if (answer?.type !== 'assistant') return [];
  const said = exchanges.flatMap(({ history, reply = [] }) => [...history, ...reply]);
  const holdsIt = (event: LogEvent): boolean =>
    event.type === 'assistant' && (event.text.includes(answer.text) || keyOf(event) === keyOf(answer));
  return said.some(holdsIt) ? [] : [{ type: 'assistant', text: answer.text, at: root.end }];
}
