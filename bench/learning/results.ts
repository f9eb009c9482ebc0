import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Agent } from './agent.js';
import { ARM_NAMES, type Arm, type ArmName, type DreamTotals } from './arms/arm.js';
import type { SolvedQuestion } from './questions.js';
import type { Session } from './session.js';

/** What arms must share to be compared. */
export interface Setup {
  readonly model: string;
  readonly windowTokens: number;
  readonly questions: number;
  /** Of the questions, their answers and the agent's instructions. */
  readonly fingerprint: string;
}

export interface ArmRun {
  readonly arm: ArmName;
  readonly setup: Setup;
  readonly settings: Arm['settings'];
  readonly sessions: readonly Session[];
  /** How many of the sessions the arm has taken in. */
  readonly learned: number;
  readonly dreams?: DreamTotals;
}

export function setupOf({ model, instructions }: Agent, questions: readonly SolvedQuestion[]): Setup {
  const asked = questions.map(({ text, expected, feedback }) => [text, expected, feedback]);
  const hash = createHash('sha256').update(JSON.stringify([instructions, asked]));
  return {
    model: model.name,
    windowTokens: model.windowTokens,
    questions: questions.length,
    fingerprint: hash.digest('hex').slice(0, 16),
  };
}

/** Every arm that has been begun in a folder. */
export function loadRuns(folder: string): ArmRun[] {
  const runs = ARM_NAMES.map((arm) => fileOf(folder, arm))
    .filter((file) => existsSync(file))
    .map((file): ArmRun => JSON.parse(readFileSync(file, 'utf8')));
  for (const run of runs) refuseToMix(folder, run.setup, runs[0]?.setup);
  return runs;
}

/** The arm as far as it got, or else a new run of it. */
export function resumeRun(folder: string, { name, settings }: Arm, setup: Setup): ArmRun {
  const runs = loadRuns(folder);
  refuseToMix(folder, setup, runs[0]?.setup);
  const saved = runs.find(({ arm }) => arm === name);
  refuseToMix(folder, settings, saved?.settings);
  return saved ?? { arm: name, setup, settings, sessions: [], learned: 0 };
}

/** Writes aside and renames, so that an interrupted run leaves a whole file. */
export function saveRun(folder: string, run: ArmRun): void {
  const file = fileOf(folder, run.arm);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.draft`, `${JSON.stringify(run, null, 2)}\n`);
  renameSync(`${file}.draft`, file);
}

function fileOf(folder: string, arm: ArmName): string {
  return join(folder, `${arm}.json`);
}

function refuseToMix(folder: string, wanted: object, saved: object | undefined): void {
  if (!saved || isDeepStrictEqual(wanted, saved)) return;
  throw new Error(
    `${folder} holds results of ${JSON.stringify(saved)}, which cannot be mixed with ${JSON.stringify(wanted)}.`,
  );
}
