import type { Recalled, Session } from '../session.js';

export const ARM_NAMES = ['none', 'history', 'somni-miners', 'somni'] as const;
export type ArmName = (typeof ARM_NAMES)[number];

export interface DreamTotals {
  readonly dreams: number;
  readonly modelCalls: number;
  readonly tokens: number;
  readonly proposed: number;
  readonly refused: number;
  readonly failedSessions: number;
}

/** One way for the agent to remember. */
export interface Arm {
  readonly name: ArmName;
  /** An arm is resumed only with the settings that it began with. */
  readonly settings: Readonly<Record<string, string | number>>;
  recall(
    session: Pick<Session, 'id' | 'question'>,
    earlier: readonly Session[],
  ): Promise<Omit<Recalled, 'bytes'> & { readonly context: string }>;
  /** Warnings about a query before it runs; or, given its error, known fixes. */
  check?(session: string, sql: string, error?: string): Promise<string[]>;
  /** Takes in the last of `sessions`. A resumed run may repeat the call, which must do no harm. */
  learn?(sessions: readonly Session[]): Promise<DreamTotals>;
  close?(): Promise<void>;
}
