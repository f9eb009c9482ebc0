import { canonicalJson, isRecord } from '../../json.js';
import { hashKey } from '../../scope.js';
import type { LogEvent } from '../log.js';
import type { Findings, Format } from './format.js';
import { type Head, headIn } from './keeping.js';
import { Reading } from './messages/reading.js';
import { tokensIn } from './messages/usage.js';
import { eventsOfStep, STEP_SOURCES } from './transcripts/atif-step.js';
import { contentKey, SessionLogs } from './transcripts/session-logs.js';
import { subagentSession } from './transcripts/subagent-session.js';
import { unnamedSession } from './unnamed-session.js';
import { countIn, type Fields, fieldsIn, idIn, keywordIn, listIn } from './values.js';

const NAME = 'atif';
const DEEPEST_SUBAGENT = 16;

interface Step {
  readonly events: LogEvent[];
  readonly record: string;
}

interface Parent {
  readonly session: string;
  readonly head: Head;
  readonly depth: number;
  /** Names a subagent that has no id. */
  readonly place: number;
}

function readTrajectory(trajectory: Fields, line: number, findings: Findings, parent?: Parent): void {
  if (!Array.isArray(trajectory.steps)) return void findings.fault('an ATIF trajectory has no list of `steps`', line);
  const head = parent?.head ?? headIn([trajectory], line, findings);
  if (!head) return;
  const steps = stepsOf(trajectory, parent !== undefined, line, findings);
  addTotals(steps, fieldsIn(trajectory.final_metrics));
  const session = sessionOf(trajectory, steps, parent);
  const logs = new SessionLogs(findings, { ...head, session, source: NAME });
  for (const { events, record } of steps) {
    logs.add(events, line, record);
    logs.sendIfFull();
  }
  logs.send();

  const depth = (parent?.depth ?? 0) + 1;
  for (const [place, subagent] of listIn(trajectory.subagent_trajectories).entries()) {
    if (depth > DEEPEST_SUBAGENT) findings.fault(`subagents may nest at most ${DEEPEST_SUBAGENT} deep`, line);
    else readTrajectory(fieldsIn(subagent), line, findings, { session, head, depth, place });
  }
}

function stepsOf(trajectory: Fields, isSubagent: boolean, line: number, findings: Findings): Step[] {
  const reading = new Reading(findings.leaveOut);
  return listIn(trajectory.steps).flatMap((written, index) => {
    const step = fieldsIn(written);
    if (!STEP_SOURCES.has(keywordIn(step.source))) {
      findings.fault(`steps[${index}].source must be system, user or agent`, line);
      return [];
    }
    const events = step.is_copied_context ? [] : eventsOfStep(step, isSubagent, reading);
    if (events.length === 0) findings.leaveOut(step.is_copied_context ? 'step of copied context' : 'empty step');
    // A continuation shares its session, and counts its steps from 1 again.
    return { events, record: hashKey(idIn(trajectory.trajectory_id), String(index), events[0]?.at) };
  });
}

/** Some agents count only for the whole run. */
function addTotals(steps: readonly Step[], totals: Fields): void {
  const events = steps.flatMap((step) => step.events);
  const first = events.find(({ type }) => type !== 'system' && type !== 'user');
  if (!first) return;
  const usage = { prompt_tokens: totals.total_prompt_tokens, completion_tokens: totals.total_completion_tokens };
  if (events.every(({ tokens }) => tokens === undefined)) first.tokens = tokensIn(usage);
  if (events.every(({ costUsd }) => costUsd === undefined)) first.costUsd = countIn(totals.total_cost_usd);
}

function sessionOf(trajectory: Fields, steps: readonly Step[], parent: Parent | undefined): string {
  const [run, own] = [idIn(trajectory.session_id), idIn(trajectory.trajectory_id)];
  if (parent) return subagentSession(parent.session, own ?? String(parent.place + 1));
  const answered = steps.findIndex(({ events }) => events.some(({ type }) => type !== 'system' && type !== 'user'));
  const opening = steps.slice(0, answered < 0 ? undefined : answered + 1).flatMap(({ events }) => events);
  const agent = canonicalJson(trajectory.agent ?? null);
  return run ?? own ?? unnamedSession(agent, opening[0]?.at, opening.map(contentKey).join());
}

function recognises(value: unknown): boolean {
  const { schema_version, agent, steps } = fieldsIn(value);
  if (keywordIn(schema_version)?.startsWith('atif')) return true;
  const first = fieldsIn(listIn(steps)[0]);
  return isRecord(agent) && 'step_id' in first && 'source' in first;
}

/** The Agent Trajectory Interchange Format. Each value is a whole trajectory. */
export const atif: Format = {
  name: NAME,
  recognises,
  open: (findings) => ({
    read: (value, line) => readTrajectory(fieldsIn(value), line, findings),
    end: () => undefined,
  }),
};
