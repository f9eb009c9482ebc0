import type { ArmName, DreamTotals } from './arms/arm.js';
import { QUARTERS } from './questions.js';
import type { ArmRun } from './results.js';
import type { Session } from './session.js';
import { sumIfKnown } from './sum.js';

export interface Score {
  readonly right: number;
  readonly asked: number;
}

export interface Figures {
  readonly all: Score;
  /** The questions that rest on a definition. */
  readonly definitions: Score;
  readonly plain: Score;
  readonly toolCalls: number;
  readonly errors: number;
  /** Failed queries whose error an earlier session had met. */
  readonly repeatedErrors: number;
  readonly heldBack: number;
  readonly promptTokens: number | null;
  readonly outputTokens: number | null;
}

export interface ArmFigures {
  readonly arm: ArmName;
  readonly settings: ArmRun['settings'];
  readonly total: Figures;
  readonly quarters: readonly Figures[];
  /** The most earlier sessions that one prompt left out. */
  readonly droppedSessions: number;
  readonly degradedInjections: number;
  readonly dreams?: DreamTotals;
}

export function armFigures({ arm, setup, settings, sessions, dreams }: ArmRun): ArmFigures {
  const startOf = (quarter: number): number => Math.round((quarter * setup.questions) / QUARTERS);
  return {
    arm,
    settings,
    total: figuresOf(sessions, []),
    quarters: Array.from({ length: QUARTERS }, (_, quarter) =>
      figuresOf(sessions.slice(startOf(quarter), startOf(quarter + 1)), sessions.slice(0, startOf(quarter))),
    ),
    droppedSessions: Math.max(0, ...sessions.map(({ recalled }) => recalled.dropped ?? 0)),
    degradedInjections: sessions.filter(({ recalled }) => recalled.degraded).length,
    dreams,
  };
}

function figuresOf(sessions: readonly Session[], before: readonly Session[]): Figures {
  const stepsOf = (type: string): number =>
    sessions.flatMap(({ steps }) => steps).filter((step) => step.type === type).length;
  return {
    all: scoreOf(sessions),
    definitions: scoreOf(sessions.filter(({ restsOnDefinition }) => restsOnDefinition)),
    plain: scoreOf(sessions.filter(({ restsOnDefinition }) => !restsOnDefinition)),
    toolCalls: stepsOf('result') + stepsOf('error'),
    errors: stepsOf('error'),
    repeatedErrors: repeatedErrorsIn([...before, ...sessions]) - repeatedErrorsIn(before),
    heldBack: stepsOf('warned'),
    promptTokens: sumIfKnown(sessions.map(({ promptTokens }) => promptTokens)),
    outputTokens: sumIfKnown(sessions.map(({ outputTokens }) => outputTokens)),
  };
}

function scoreOf(sessions: readonly Session[]): Score {
  return { right: sessions.filter(({ correct }) => correct).length, asked: sessions.length };
}

function repeatedErrorsIn(sessions: readonly Session[]): number {
  const met = new Set<string>();
  let repeated = 0;
  for (const { steps } of sessions) {
    const errors = steps.flatMap((step) => (step.type === 'error' ? step.text.toLowerCase() : []));
    repeated += errors.filter((error) => met.has(error)).length;
    for (const error of errors) met.add(error);
  }
  return repeated;
}
