import { VARIABLES, type Variable } from './contract.js';

/** An empty variable counts as unset. */
export function optionalSetting(variable: Variable): string | undefined {
  return process.env[VARIABLES[variable]] || undefined;
}

export function setting(variable: Variable): string {
  const value = optionalSetting(variable);
  if (value === undefined) throw new BadSetting(`This function needs the variable ${VARIABLES[variable]}.`);
  return value;
}

export function numberSetting(variable: Variable): number {
  const value = Number(setting(variable));
  if (!(value >= 1)) throw new BadSetting(`The variable ${VARIABLES[variable]} must be a number, 1 or more.`);
  return value;
}

export class BadSetting extends Error {
  override readonly name = 'BadSetting';
}
