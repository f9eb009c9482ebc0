import type { Json } from '../../lib/memory/json.js';

export interface ModelCall {
  /** The answer's name. Empty, like `schema`, when the request holds no schema. */
  readonly name: string;
  readonly instructions: string;
  readonly prompt: string;
  readonly schema: Record<string, unknown>;
  readonly maxTokens: number;
}

export type ScriptedAnswer =
  | { readonly value: Json }
  | { readonly cutOff: string }
  | { readonly text: string }
  | { readonly refused: true }
  /** The server's own error for a prompt that does not fit. */
  | { readonly tooLong: true }
  | { readonly status: number; readonly message?: string; readonly code?: string }
  | { readonly hang: true };

/** Each retry by an SDK is a call, and has its own index. */
export type Script = (call: ModelCall, index: number) => ScriptedAnswer | Promise<ScriptedAnswer>;

export type SpokenAnswer = Exclude<ScriptedAnswer, { hang: true }>;

export type Answerer = (call: ModelCall) => ScriptedAnswer | Promise<ScriptedAnswer>;

/** About a quarter of the characters. */
export function tokensOf(call: ModelCall, answer: SpokenAnswer): { input: number; output: number } {
  const count = (text: string): number => Math.ceil(text.length / 4);
  const written = Object.values(answer)[0];
  return {
    input: count(call.instructions + call.prompt),
    output: count(typeof written === 'string' ? written : JSON.stringify(written)),
  };
}
