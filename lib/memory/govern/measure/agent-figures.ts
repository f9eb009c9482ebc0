import { z } from 'zod';
import { figuresSchema, mean } from './figure.js';
import { addSums, type SessionDay, type Sums } from './sums.js';

const agentFiguresSchema = figuresSchema({
  taskCompletion: 'The share of sessions with an outcome whose last outcome is a success.',
  turns: "Users' messages a session.",
  toolCalls: 'Tool calls a session.',
  toolSuccess: 'The share of tool calls that gave no error.',
  corrections: "Users' corrections a session.",
  repeatedCorrections: 'Corrections a session that the same user had made in an earlier one.',
  recurringErrors: 'Errors a session that an earlier session had met, among sessions that ran a tool.',
  latencyMs: "The agent's mean time for a turn.",
  contextBytes: 'Bytes a session of its messages, calls and results, and of the memory that it was given.',
  tokens: 'Logged tokens a session.',
  costUsd: 'Logged cost a session.',
  satisfaction: 'The share of ratings that are good.',
})
  .extend({ sessions: z.int() })
  .meta({ id: 'AgentFigures' });

export const agentSchema = z
  .object({ all: agentFiguresSchema, withMemory: agentFiguresSchema, withoutMemory: agentFiguresSchema })
  .describe(
    'Sessions are not assigned to the groups by chance, so a difference between them is no proof of an effect.',
  );

export type AgentFigures = z.infer<typeof agentFiguresSchema>;

export function agentOf(day: SessionDay): z.infer<typeof agentSchema> {
  return {
    all: figuresOf(addSums(addSums(day.with, day.without), day.unknown), 'No session was measured.'),
    withMemory: figuresOf(day.with ?? {}, 'No measured session was given memory.'),
    withoutMemory: figuresOf(day.without ?? {}, 'No measured session went without memory.'),
  };
}

function figuresOf(sums: Sums, noSession: string): AgentFigures {
  const why = (reason: string): string => (sums.sessions ? reason : noSession);
  const [noUser, noTool] = [why("No session holds a user's message."), why('No session ran a tool.')];
  return {
    sessions: sums.sessions ?? 0,
    taskCompletion: mean(sums.completed, sums.outcomes, why('No session logged an `outcome`.')),
    turns: mean(sums.turns, sums.dialogues, noUser),
    toolCalls: mean(sums.toolCalls, sums.sessions, noSession),
    toolSuccess: mean(sums.toolSuccesses, sums.toolCalls, noTool),
    corrections: mean(sums.corrections, sums.dialogues, noUser),
    repeatedCorrections: mean(sums.repeatedCorrections, sums.dialogues, noUser),
    recurringErrors: mean(sums.recurringErrors, sums.toolSessions, noTool),
    latencyMs: mean(sums.latencyMs, sums.timedTurns, why('No turn logged `durationMs`, or times of its own.')),
    contextBytes: mean(sums.contextBytes, sums.sessions, noSession),
    tokens: mean(sums.tokens, sums.tokenSessions, why('No event logged `tokens`.')),
    costUsd: mean((sums.costNanoUsd ?? 0) / 1e9, sums.costSessions, why('No event logged `costUsd`.')),
    satisfaction: mean(sums.goodRatings, sums.ratings, why('No `feedback` event logged a rating.')),
  };
}
