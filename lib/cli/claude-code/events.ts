/** Milliseconds after which each hook gives up. Claude Code allows the one at a session's end 1.5 s. */
export const DEADLINES = {
  SessionStart: 10_000,
  UserPromptSubmit: 10_000,
  PreToolUse: 4000,
  PostToolUseFailure: 4000,
  Stop: 1200,
  StopFailure: 1200,
  SubagentStop: 1200,
  PreCompact: 1200,
  SessionEnd: 1200,
} as const;

export type HookEvent = keyof typeof DEADLINES;
