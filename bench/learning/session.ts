/** One turn of the agent. */
export type Step =
  | { readonly type: 'result' | 'error'; readonly sql: string; readonly text: string }
  /** A query that a warning held back, so it did not run. */
  | { readonly type: 'warned'; readonly sql: string; readonly text: string }
  /** The model's reply held no query. */
  | { readonly type: 'unreadable' };

/** One question, from its asking to the reveal of its answer. */
export interface Session {
  readonly id: string;
  readonly at: string;
  readonly question: string;
  readonly restsOnDefinition: boolean;
  readonly steps: readonly Step[];
  readonly answer?: string;
  readonly expected: string;
  readonly correct: boolean;
  /** Told only after a wrong answer. */
  readonly feedback?: string;
  readonly recalled: Recalled;
  /** Null when the model's server does not count. */
  readonly promptTokens: number | null;
  readonly outputTokens: number | null;
}

/** What an arm gave the agent to read before a question. */
export interface Recalled {
  /** Of the history, only the size is kept: the sessions before it are its text. */
  readonly text?: string;
  readonly bytes: number;
  /** Earlier sessions that no longer fitted the window. */
  readonly dropped?: number;
  readonly degraded?: boolean;
}
