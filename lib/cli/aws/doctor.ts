import type { DoctorResult } from '../../runtime/aws/invocations.js';
import { EXIT } from '../exit-codes.js';
import { type Line, print, printJson, styled } from '../terminal.js';
import { awsConfig, type DeploymentOptions, findDeployment } from './deployment.js';
import {
  checkApi,
  checkCredentials,
  checkDeadLetters,
  checkDreamModel,
  checkIndex,
  checkModel,
  checkQueues,
  checkStack,
} from './doctor-checks.js';
import { Fault } from './fault.js';
import { invoke } from './functions.js';

const CHECKS = [
  'region',
  'credentials',
  'stack',
  'api',
  'model',
  'dream model',
  'index',
  'queues',
  'dead letters',
] as const;
type CheckName = (typeof CHECKS)[number];

interface Finding {
  readonly check: CheckName;
  readonly state: 'ok' | 'failed' | 'skipped';
  readonly detail: string;
  readonly fix?: string;
}

const STYLES = { ok: 'green', failed: 'red', skipped: 'dim' } as const;

export async function doctor(options: DeploymentOptions): Promise<void> {
  const found = await examine(options);
  const checks = CHECKS.map(
    (check): Finding => found.get(check) ?? { check, state: 'skipped', detail: 'needs the checks above' },
  );
  const healthy = checks.every(({ state }) => state === 'ok');
  if (options.json) printJson({ healthy, checks });
  else print(checks.flatMap(findingLines));
  if (!healthy) process.exitCode = EXIT.failed;
}

async function examine(options: DeploymentOptions): Promise<Map<CheckName, Finding>> {
  const found = new Map<CheckName, Finding>();
  const attempt = async <Result>(check: CheckName, work: () => Promise<Result>): Promise<Result | undefined> => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      found.set(check, { check, state: 'failed', detail: error.finding, fix: error.fix });
      return undefined;
    }
  };
  const run = (check: CheckName, work: () => Promise<string> | string): Promise<unknown> =>
    attempt(check, async () => found.set(check, { check, state: 'ok', detail: await work() }));

  const config = await attempt('region', () => awsConfig(options));
  if (!config) return found;
  await run('region', () => config.region);
  if (!(await run('credentials', () => checkCredentials(config)))) return found;
  const deployment = await attempt('stack', () => findDeployment(options));
  if (!deployment) return found;
  const inside = invoke<DoctorResult>(deployment, deployment.outputs.doctorFunctionName, {});
  await Promise.all([
    run('stack', () => checkStack(deployment)),
    run('api', () => checkApi(deployment)),
    run('model', async () => checkModel(deployment, (await inside).model)),
    run('dream model', () => checkDreamModel(deployment)),
    run('index', async () => checkIndex(deployment, (await inside).index)),
    run('queues', () => checkQueues(deployment)),
    run('dead letters', () => checkDeadLetters(deployment)),
  ]);
  return found;
}

function findingLines({ check, state, detail, fix }: Finding): Line[] {
  const line = [styled(STYLES[state], state.padEnd(9)), check.padEnd(14), detail];
  return fix ? [line, `${' '.repeat(9 + 14)}Fix: ${fix}`] : [line];
}
