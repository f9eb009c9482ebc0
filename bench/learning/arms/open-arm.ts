import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../../../lib/runtime/config.js';
import type { Agent } from '../agent.js';
import type { ArmChoice, Options } from '../options.js';
import { loadRuns } from '../results.js';
import type { Arm } from './arm.js';
import { fullHistory } from './history.js';
import { noMemory } from './no-memory.js';
import { openSomni, somniArmName } from './somni.js';

export async function openArm(choice: ArmChoice, agent: Agent, config: Config, options: Options): Promise<Arm> {
  if (choice === 'none') return noMemory;
  if (choice === 'history') return fullHistory(agent.model.windowTokens, agent.instructions);
  const model = options.dreamModel === 'same' ? config.model : undefined;
  const name = somniArmName({ model });
  const dataFolder = join(options.out, `${name}-data`);
  // The memory of a run whose results were deleted would know the answers.
  if (!loadRuns(options.out).some(({ arm }) => arm === name)) rmSync(dataFolder, { recursive: true, force: true });
  return openSomni({ ...config, model, dataFolder }, options);
}
