import type { Json } from '../json.js';
import type { Condition, EarlierCallPattern, Trigger } from '../notes/trigger.js';
import type { Sanitized } from './evidence.js';
import type { Sanitizer } from './sanitizer.js';

/** Cleans what a person or an agent wrote for a note. `ids` pass as they are. */
export function sanitizeNote<Ids extends object, Content extends { readonly trigger?: Trigger }>(
  sanitizer: Sanitizer,
  ids: Ids,
  content: Content,
): Sanitized<Ids & Content> {
  const { trigger } = content;
  if (!trigger) return sanitizer.request(ids, content);
  const conditions = (when: Condition[]): Condition[] => when.map((condition) => asInCall(sanitizer, condition));
  const earlier = (call?: EarlierCallPattern): EarlierCallPattern | undefined =>
    typeof call === 'object' ? { ...call, when: conditions(call.when) } : call;
  const { when, after, unlessAfter } = trigger;
  const masked = {
    ...trigger,
    when: when && conditions(when),
    after: earlier(after),
    unlessAfter: earlier(unlessAfter),
  };
  return sanitizer.request(ids, { ...content, trigger: withoutAbsent(masked) });
}

/** A call's value is masked by the name of its field. The value that it is compared with must get the same placeholder. */
function asInCall(sanitizer: Sanitizer, condition: Condition): Condition {
  const name = condition.field?.replaceAll('[]', '').split('.').at(-1);
  if (!name) return condition;
  const mask = <Value extends Json>(value: Value | undefined): Value | undefined =>
    value && Object.values(sanitizer.json({ [name]: value }) as Record<string, Value>)[0];
  const { equals, isAny, has, hasAny } = condition;
  return withoutAbsent({
    ...condition,
    equals: mask(equals),
    isAny: mask(isAny),
    has: mask(has),
    hasAny: mask(hasAny),
  });
}

function withoutAbsent<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
