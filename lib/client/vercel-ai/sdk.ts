// What the wrapper reads of the AI SDK, in the shape that versions 6 and 7 share. Their own types differ, and either
// may be the one that is installed, so none is imported.

export interface TextPart {
  readonly type: 'text' | 'reasoning';
  readonly text: string;
}

export interface CallPart {
  readonly type: 'tool-call';
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

export type ToolOutput =
  | { readonly type: 'text' | 'error-text'; readonly value: string }
  | { readonly type: 'json' | 'error-json'; readonly value: unknown }
  | { readonly type: 'content'; readonly value: readonly Part[] }
  | { readonly type: 'execution-denied'; readonly reason?: string };

export interface ResultPart {
  readonly type: 'tool-result';
  readonly toolCallId: string;
  readonly toolName: string;
  readonly output: ToolOutput;
}

/** Parts of other types, such as files and approvals, pass through untouched. */
export type Part = TextPart | CallPart | ResultPart;

export interface Message {
  readonly role: 'system' | 'user' | 'assistant' | 'tool';
  readonly content: string | readonly Part[];
}

export interface Tool {
  readonly type?: string;
  readonly execute?: (input: unknown, options: { readonly toolCallId: string }) => unknown;
}

export interface StepStart {
  readonly messages: readonly Message[];
  /** Version 7: what the user has said since the last step. */
  readonly experimental_steeringMessages?: readonly Message[];
}

export interface Step {
  readonly content: readonly { readonly type: string; readonly text?: string }[];
  readonly usage: { readonly inputTokens?: number; readonly outputTokens?: number };
  readonly response: { readonly messages: readonly Message[] };
}

export interface ToolEvent {
  readonly toolCall: CallPart;
  readonly messages: readonly Message[];
}

type StepSettings = { readonly messages?: readonly Message[] } | undefined;

export interface CallOptions {
  readonly prompt?: string | readonly Message[];
  readonly messages?: readonly Message[];
  readonly tools?: Readonly<Record<string, Tool>>;
  readonly abortSignal?: AbortSignal;
  readonly prepareStep?: (start: StepStart) => StepSettings | PromiseLike<StepSettings>;
  readonly experimental_prepareStep?: CallOptions['prepareStep'];
  readonly [option: string]: unknown;
}

export interface AgentSettings extends CallOptions {
  readonly prepareCall?: (call: CallOptions) => CallOptions | undefined | PromiseLike<CallOptions | undefined>;
}

export type AgentClass = new (
  settings: AgentSettings,
) => {
  generate(call: CallOptions): Promise<unknown>;
  stream(call: CallOptions): Promise<unknown>;
};
