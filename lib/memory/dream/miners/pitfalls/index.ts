import { isDefined } from '../../../collections.js';
import type { Claim, Material } from '../../claim.js';
import { byFamily, diagnose, type Failure } from './failure.js';
import type { NamedFailure } from './name-trigger.js';
import { namedPitfalls } from './named.js';
import { wasOverridden } from './safeguards.js';
import { shapedPitfalls } from './shaped.js';
import { historyOf } from './tool-history.js';
import { isAboutTheWork } from './work-in-progress.js';

/** Finds errors, what sets them off, and the calls that fixed them. */
export function minePitfalls({ fresh, calls: callsByTool, minUsers }: Material): Claim[] {
  const tools = new Set(fresh.flatMap((replay) => replay.calls.map(({ tool }) => tool)));
  return [...tools].flatMap((tool) => {
    const calls = callsByTool.get(tool) ?? [];
    const failures = calls
      .filter((call) => call.failed && !isAboutTheWork(call) && !wasOverridden(call))
      .map(diagnose)
      .filter(isDefined);
    const history = historyOf(calls);
    const unnamed = failures.filter((failure) => !isNamed(failure));
    return [
      ...byFamily(failures.filter(isNamed)).flatMap((family) => namedPitfalls(family, history, minUsers)),
      ...shapedPitfalls(byFamily(unnamed), history, minUsers),
    ];
  });
}

function isNamed(failure: Failure): failure is NamedFailure {
  return failure.blamed.length > 0;
}
