import { createBedrockModel } from '../../adapters/models/bedrock-model.js';
import type { Model } from '../../memory/ports/model.js';
import { modelConfigOf, modelSettings } from '../model-config.js';
import { VARIABLES } from './contract.js';
import { BadSetting, optionalSetting } from './environment.js';

/** It is not `guarded`: its faults are already safe to log, and an abort must keep its reason. */
export function openModel(): Model | undefined {
  const variables = ['model', 'modelWindow', 'modelTimeout', 'modelPrice'] as const;
  const { data, error } = modelSettings.safeParse(
    Object.fromEntries(variables.map((variable) => [VARIABLES[variable], optionalSetting(variable)])),
  );
  if (!data) throw new BadSetting(error.issues.map(({ path, message }) => `${path.join('.')} ${message}.`).join(' '));
  const config = modelConfigOf(data);
  if (config?.provider === 'openai') throw new BadSetting(`On AWS, ${VARIABLES.model} must be bedrock:ID.`);
  return config && createBedrockModel(config);
}
