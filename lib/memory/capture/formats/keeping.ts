import { MAX_TAGS, tagsSchema } from '../../scope.js';
import { type Log, SENSITIVITIES, type Sensitivity } from '../log.js';
import type { Findings, LeaveOut } from './format.js';
import { namesIn, placeOf, placesIn, refusalOf, valuesOf } from './names.js';
import { idIn, keywordIn } from './values.js';

/** How a log asks to be kept. */
export type Keeping = Pick<Log, 'sensitivity' | 'tags'>;

/** What an envelope says of its log, beside the session. */
export type Head = Keeping & Pick<Log, 'space' | 'user'>;

/** Gives nothing, and reports why, where it cannot be told whose the log is. */
export function headIn(holders: readonly unknown[], line: number, findings: Findings): Head | undefined {
  const names = namesIn(...holders);
  const refusal = refusalOf(names, findings.hasDefaultUser);
  if (refusal) return void findings.fault(refusal, line);
  const { space, user } = names;
  return { ...(space && { space }), ...(user && { user }), ...keepingIn(holders, findings.leaveOut) };
}

/** The strictest sensitivity that these objects ask for, and the first tags. */
export function keepingIn(holders: readonly unknown[], leaveOut: LeaveOut): Keeping {
  const own = holders.map(placeOf);
  const all = holders.flatMap((holder) => placesIn(holder));
  const asked = valuesOf(['sensitivity', 'somnisensitivity'], all).map(keywordIn);
  // An unknown one is passed on, and the log is refused for it. In metadata it may mean something else.
  const unknown = valuesOf(['sensitivity'], own).find((value) => !SENSITIVITIES.some((is) => is === keywordIn(value)));
  const sensitivity = (unknown as Sensitivity | undefined) ?? SENSITIVITIES.findLast((is) => asked.includes(is));

  const [written = []] = valuesOf(['tags'], own);
  const tags = tagsSchema.safeParse([written].flat().map(idIn)).data;
  if (!tags) leaveOut(`\`tags\` that are no list of up to ${MAX_TAGS} names`);
  return { ...(sensitivity !== undefined && { sensitivity }), ...(tags?.length && { tags }) };
}
