import type { Json } from '../json.js';

export interface ModelRequest {
  /** The same for every request of one sort, so that a prompt cache can hold it. */
  readonly instructions: string;
  readonly prompt: string;
  /** The answer is one JSON object. The schema has no references, and every object in it lists all its fields as required. */
  readonly answer: { readonly name: string; readonly schema: Readonly<Record<string, unknown>> };
  readonly maxTokens: number;
}

export interface TokenUsage {
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** What is in `value` has not been checked against the schema. */
export type ModelReply = {
  /** Absent when the server does not count. */
  readonly usage?: TokenUsage;
} & (
  | { readonly value: Json }
  /** `too-long`: the prompt did not fit the model's window. `cut-off`: the answer reached `maxTokens`. */
  | { readonly flaw: 'too-long' | 'cut-off' | 'refused' | 'malformed' }
);

/** A language model. It only proposes: code decides what becomes of its answers. */
export interface Model {
  /** As it was set, such as `openai:qwen3`. */
  readonly name: string;
  /** How many tokens a request and its answer may hold together. */
  readonly windowTokens: number;
  /** US dollars for a million tokens. Absent when it is not known. */
  readonly price?: { readonly input: number; readonly output: number };
  /**
   * Times out, and retries passing faults a few times with backoff.
   * @throws PortFault when no answer came, and the signal's reason once it is aborted
   */
  ask(request: ModelRequest, signal?: AbortSignal): Promise<ModelReply>;
}
