import {
  type AfterInvocationEvent,
  type AfterModelCallEvent,
  type AgentStreamEvent,
  type ExecuteToolContext,
  type ExecuteToolResult,
  type ExecuteToolStage,
  type InvocationState,
  type InvokeModelContext,
  type LocalAgent,
  type Message,
  type MessageAddedEvent,
  type MiddlewareNextOf,
  type ModelMessageEvent,
  TextBlock,
  ToolResultBlock,
  type ToolResultEvent,
} from '@strands-agents/sdk';
import { Advisor, type Verdict } from '../agents/advisor.js';
import { type MemoryOptions, type SessionSource, sessionOf } from '../agents/options.js';
import type { Session } from '../index.js';
import { callOf, finishedCalls, isUserTurn, resultsOf, textOf } from './blocks.js';
import { InputIds } from './input-ids.js';
import { MessageLog } from './message-log.js';
import { Overlay } from './overlay.js';

export interface InvocationContext {
  readonly agent: LocalAgent;
  readonly invocationState: InvocationState;
}

interface Invocation {
  readonly session: Session;
  readonly invocationState: InvocationState;
  readonly advisor: Advisor;
  readonly overlay: Overlay;
  readonly inputIds: InputIds;
  takesInput: boolean;
  hasRecalled: boolean;
  /** The tracking id of the last message whose results were remarked on. A model call may be tried again. */
  remarkedOn?: string;
}

/** What the plugin keeps for one agent, from one invocation to the next. */
export class AgentMemory {
  private readonly log: MessageLog;
  /** Of the calls whose results the model has not seen yet, by id. */
  private readonly verdicts = new Map<string, Verdict>();
  private invocation: Invocation | undefined;
  private askedAt = Date.now();

  constructor(
    private readonly source: SessionSource<InvocationContext>,
    private readonly options: MemoryOptions,
  ) {
    this.log = new MessageLog(options);
  }

  begin({ agent, invocationState }: InvocationContext): void {
    const isResumed = this.invocation?.invocationState === invocationState;
    if (isResumed) return;
    // One whose stream was abandoned has not ended, and what it holds belongs to its own session.
    this.write();
    this.invocation = undefined;
    const session = sessionOf(this.source, { agent, invocationState });
    const advisor = new Advisor(session, this.options);
    this.invocation = {
      session,
      invocationState,
      advisor,
      overlay: new Overlay(),
      inputIds: new InputIds(session, agent.messages),
      takesInput: true,
      hasRecalled: false,
    };
  }

  /** An invocation that a hook resumes is still the same one, and its new prompt is not the user's. */
  end({ resume }: AfterInvocationEvent): void {
    this.write();
    if (resume === undefined) this.invocation = undefined;
  }

  endInput(): void {
    if (this.invocation) this.invocation.takesInput = false;
  }

  messageAdded({ agent, invocationState, message }: MessageAddedEvent): void {
    const { invocation } = this;
    if (invocation?.invocationState !== invocationState) {
      this.addedOutsideInvocation(message);
      return;
    }
    if (agent.cancelSignal.aborted) for (const { toolUseId } of resultsOf(message)) this.log.refused.add(toolUseId);
    if (invocation.takesInput) invocation.inputIds.add(message);
    this.log.added(message, invocation.takesInput);
  }

  modelAnswered({ message }: ModelMessageEvent): void {
    this.log.answered(message, this.askedAt);
  }

  modelCallEnded({ stopData }: AfterModelCallEvent): void {
    if (stopData?.redaction) this.log.dropRedacted();
    this.write();
  }

  toolAnswered({ result: { toolUseId } }: ToolResultEvent): void {
    if (!this.log.hasExecuted(toolUseId)) this.log.refused.add(toolUseId);
  }

  write(): void {
    if (this.invocation) this.log.writeTo(this.invocation.session, this.invocation.inputIds);
  }

  async addTo(request: InvokeModelContext): Promise<InvokeModelContext> {
    const { invocation } = this;
    if (!invocation) return request;
    await Promise.all([this.recall(invocation, request), this.remarkOnResults(invocation, request)]);
    this.askedAt = Date.now();
    return invocation.overlay.applyTo(request);
  }

  async *guard(
    context: ExecuteToolContext,
    next: MiddlewareNextOf<typeof ExecuteToolStage>,
  ): AsyncGenerator<AgentStreamEvent, ExecuteToolResult, undefined> {
    const call = callOf(context.toolUse);
    // A hook's retry is not the model's: the call stays stopped until the model has read why.
    const known = this.verdicts.get(call.id);
    const earlier = finishedCalls(context.agent.messages, this.log.refused);
    const verdict = known?.stop ? known : await this.invocation?.advisor.before(call, earlier);
    if (verdict) this.verdicts.set(call.id, verdict);
    if (verdict?.stop) {
      const content = [new TextBlock(verdict.stop)];
      return { result: new ToolResultBlock({ toolUseId: call.id, status: 'error', content }) };
    }
    const startedAt = Date.now();
    const executed = yield* next(context);
    this.log.executed(call, startedAt);
    this.invocation?.advisor.ran(call);
    return executed;
  }

  /**
   * The application called a tool itself. Such a call has no invocation state to pick a session by, and may be for
   * another user than the last invocation was, so only a fixed session gets it.
   */
  private addedOutsideInvocation(message: Message): void {
    if (typeof this.source === 'function') return;
    this.log.added(message, false);
    this.log.writeTo(this.source);
  }

  private async recall(invocation: Invocation, { agent }: InvokeModelContext): Promise<void> {
    if (invocation.hasRecalled) return;
    invocation.hasRecalled = true;
    // The agent's own messages, as another plugin may have added text to the request's.
    const spoken = agent.messages.filter((message) => message.role === 'assistant' || isUserTurn(message));
    const turns = spoken.map((message) => ({ role: message.role, text: textOf(message) }));
    invocation.overlay.memory = await invocation.advisor.recall(turns);
  }

  private async remarkOnResults(invocation: Invocation, { agent }: InvokeModelContext): Promise<void> {
    const last = agent.messages.at(-1);
    if (!last || last.trackingId === invocation.remarkedOn) return;
    invocation.remarkedOn = last.trackingId;
    const finished = finishedCalls(agent.messages, this.log.refused);
    const remarks = await invocation.advisor.remarks(finished, resultsOf(last).length, this.verdicts);
    for (const [id, remark] of remarks) invocation.overlay.remarks.set(id, remark);
    this.verdicts.clear();
  }
}
