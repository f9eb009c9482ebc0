import { type Agent, runSession } from './agent.js';
import type { Arm } from './arms/arm.js';
import type { SolvedQuestion } from './questions.js';
import { type ArmRun, resumeRun, saveRun, setupOf } from './results.js';
import type { Session } from './session.js';

export interface RunOptions {
  readonly out: string;
  /** The number of the last question to ask. A later run goes on from there. */
  readonly stopAfter?: number;
  readonly onSession?: (session: Session) => void;
}

/** Asks the questions that the arm has not answered yet, and saves after each. */
export async function runArm(
  agent: Agent,
  arm: Arm,
  questions: readonly SolvedQuestion[],
  { out, stopAfter, onSession }: RunOptions,
): Promise<ArmRun> {
  let run = resumeRun(out, arm, setupOf(agent, questions));
  const update = (change: Partial<ArmRun>): void => {
    run = { ...run, ...change };
    saveRun(out, run);
  };
  const learn = async (): Promise<void> =>
    update({ dreams: await arm.learn?.(run.sessions), learned: run.sessions.length });
  // The last run may have ended between saving a session and learning from it.
  if (run.learned < run.sessions.length) await learn();
  for (const question of questions.slice(run.sessions.length, stopAfter)) {
    const session = await runSession(agent, arm, question, run.sessions);
    update({ sessions: [...run.sessions, session] });
    onSession?.(session);
    await learn();
  }
  return run;
}
