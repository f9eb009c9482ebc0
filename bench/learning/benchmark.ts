import type { Model } from '../../lib/memory/ports/model.js';
import type { Config } from '../../lib/runtime/config.js';
import type { ArmName } from './arms/arm.js';
import { openArm } from './arms/open-arm.js';
import { CHINOOK_QUESTIONS } from './chinook-questions.js';
import { Database } from './database.js';
import type { Options } from './options.js';
import { instructionsFor } from './prompt.js';
import { readQuestions, solve } from './questions.js';
import { runArm } from './run-arm.js';
import type { Session } from './session.js';

/** Runs the chosen arms one after the other, with `model` as the agent. */
export async function runBenchmark(
  model: Model,
  config: Config,
  options: Options,
  onSession?: (arm: ArmName, session: Session) => void,
): Promise<void> {
  const database = new Database(options.database);
  try {
    const agent = { model, database, instructions: instructionsFor(await database.schema()) };
    const unsolved = options.questions ? await readQuestions(options.questions) : CHINOOK_QUESTIONS;
    const questions = await solve(unsolved, database);
    for (const choice of options.arms) {
      const arm = await openArm(choice, agent, config, options);
      try {
        await runArm(agent, arm, questions, { ...options, onSession: (session) => onSession?.(arm.name, session) });
      } finally {
        await arm.close?.();
      }
    }
  } finally {
    database.close();
  }
}
