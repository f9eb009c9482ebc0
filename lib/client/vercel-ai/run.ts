import { Advisor, type Verdict } from '../agents/advisor.js';
import type { Call, FinishedCall } from '../agents/results.js';
import type { Session } from '../index.js';
import { guardedTools } from './guarded-tools.js';
import { Overlay } from './overlay.js';
import { partsOf, promptOf, resultsOf, textOf, unansweredFrom } from './parts.js';
import type { AgentSettings, CallOptions, CallPart, Message, Step, StepStart, ToolEvent } from './sdk.js';
import { StepLog } from './step-log.js';
import { outcomeOf } from './transcript.js';
import type { WithMemoryOptions } from './with-memory.js';

/** One call of `generateText` or `streamText`, with all of its steps. */
export class Run {
  private readonly advisor: Advisor;
  private readonly log: StepLog;
  private readonly abortSignal: AbortSignal | undefined;
  private readonly overlay = new Overlay();
  /** Of the calls whose results the model has not seen yet, by id. */
  private readonly verdicts = new Map<string, Verdict>();
  private readonly interjections = new WeakSet<Message>();
  private finished: readonly FinishedCall[] = [];
  private begun = false;
  /** What the caller passed, and how many messages an agent's `prepareCall` made of it. */
  private rewritten: { readonly passed: readonly Message[]; readonly count: number } | undefined;

  constructor(session: Session, options: WithMemoryOptions, call: CallOptions) {
    this.advisor = new Advisor(session, options);
    this.log = new StepLog(session, options, typeof call.prompt !== 'string');
    this.abortSignal = call.abortSignal;
  }

  /** What `prepareCall` adds, such as retrieved documents, is not the user's word, so the prompt before it counts. */
  async preparedBy(prepareCall: AgentSettings['prepareCall'], call: CallOptions): Promise<CallOptions> {
    if (!prepareCall) return this.prepared(call);
    const passed = promptOf(call);
    const theirs = (await prepareCall(call)) ?? call;
    this.rewritten = { passed, count: promptOf(theirs).length };
    return this.prepared(theirs);
  }

  /** The caller's options, with memory. */
  prepared(call: CallOptions): CallOptions {
    const judge = (part: CallPart): Verdict | Promise<Verdict> =>
      this.verdicts.get(part.toolCallId) ?? this.advisor.before(callOf(part), this.finished);
    return {
      ...this.observed(call),
      tools: call.tools && guardedTools(call.tools, judge),
      prepareStep: async (start) => {
        const messages = this.overlay.removeFrom(start.messages);
        await this.beforeStep({ ...start, messages });
        const theirs = await (call.prepareStep ?? call.experimental_prepareStep)?.({ ...start, messages });
        this.log.modelAsked();
        return { ...theirs, messages: this.overlay.applyTo(theirs?.messages ?? messages, call.tools) };
      },
    };
  }

  /** The caller's options, with Somni's callbacks before its own. */
  observed(call: CallOptions): CallOptions {
    return {
      ...call,
      ...chained(call, 'onStepFinish', 'onStepEnd', (step: Step) => this.log.step(step)),
      ...chained(call, 'experimental_onToolCallStart', 'onToolExecutionStart', (event: ToolEvent) => this.check(event)),
      ...chained(call, 'experimental_onToolCallFinish', 'onToolExecutionEnd', (event: ToolEvent) => this.ended(event)),
    };
  }

  private async check({ toolCall, messages }: ToolEvent): Promise<void> {
    this.log.modelAnswered();
    // A call that was approved in an earlier request runs before the first step.
    const earlier = this.begun ? this.finished : finishedCalls(messages);
    this.verdicts.set(toolCall.toolCallId, await this.advisor.before(callOf(toolCall), earlier));
    this.log.callStarted(toolCall.toolCallId);
  }

  private ended({ toolCall }: ToolEvent): void {
    this.log.callEnded(toolCall.toolCallId, this.abortSignal?.aborted ?? false);
    if (!this.verdicts.get(toolCall.toolCallId)?.stop) this.advisor.ran(callOf(toolCall));
  }

  private async beforeStep({ messages, experimental_steeringMessages: steering = [] }: StepStart): Promise<void> {
    const isFirst = !this.begun;
    this.begun = true;
    // The SDK may have added to the prompt: the results of approved calls, or what the user has said since.
    const said = this.rewritten ? [...this.rewritten.passed, ...messages.slice(this.rewritten.count)] : messages;
    if (isFirst) this.log.history(said);
    for (const message of steering) {
      if (!isFirst && !this.interjections.has(message)) this.log.interjection(message);
      this.interjections.add(message);
    }
    const opening = said.filter((message) => !this.interjections.has(message));
    await Promise.all([isFirst && this.recall(opening), this.remarkOnResults(messages)]);
  }

  private async recall(messages: readonly Message[]): Promise<void> {
    const turns = messages.map((message) => ({ role: message.role, text: textOf(partsOf(message)) }));
    this.overlay.memory = await this.advisor.recall(turns);
  }

  /** These are also the results that came with the request, from a browser's tool or from a loop of the caller's own. */
  private async remarkOnResults(messages: readonly Message[]): Promise<void> {
    this.finished = finishedCalls(messages);
    const unseen = messages.slice(unansweredFrom(messages)).flatMap(resultsOf).length;
    const remarks = await this.advisor.remarks(this.finished, unseen, this.verdicts);
    for (const [id, remark] of remarks) this.overlay.remarks.set(id, remark);
    this.verdicts.clear();
  }
}

/** Version 6 knows a callback by one name, and version 7 prefers another. Each calls only one of the two. */
function chained<Event>(call: CallOptions, name6: string, name7: string, ours: (event: Event) => unknown): CallOptions {
  const before = (theirs: unknown) => async (event: Event) => {
    try {
      await ours(event);
    } finally {
      await (theirs as typeof ours | undefined)?.(event);
    }
  };
  return { [name6]: before(call[name6]), [name7]: before(call[name7] ?? call[name6]) };
}

function callOf({ toolCallId, toolName, input }: CallPart): Call {
  return { id: toolCallId, tool: toolName, input };
}

function finishedCalls(messages: readonly Message[]): FinishedCall[] {
  const calls = new Map<string, Call>();
  return messages.flatMap(partsOf).flatMap((part) => {
    if (part.type === 'tool-call') calls.set(part.toolCallId, callOf(part));
    if (part.type !== 'tool-result') return [];
    const call = calls.get(part.toolCallId);
    return call ? [{ ...call, result: outcomeOf(part) }] : [];
  });
}
