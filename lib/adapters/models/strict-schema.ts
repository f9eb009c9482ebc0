import { isRecord } from '../../memory/json.js';

type Schema = Readonly<Record<string, unknown>>;

const ANNOTATIONS = ['$schema', 'default'];
const BOUNDS = [
  ...['minLength', 'maxLength', 'pattern', 'format', 'minItems', 'maxItems', 'uniqueItems'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
];

/** The schema as OpenAI's strict mode wants it: closed objects, and `anyOf` for alternatives. */
export function strictSchema(schema: Schema, bounds: 'with-bounds' | 'without-bounds'): Schema {
  const dropped = bounds === 'with-bounds' ? ANNOTATIONS : [...ANNOTATIONS, ...BOUNDS];
  const convert = (inner: unknown): unknown => (isRecord(inner) ? strictSchema(inner, bounds) : inner);
  const strict: Record<string, unknown> = {};
  for (const [keyword, value] of Object.entries(schema)) {
    if (dropped.includes(keyword)) continue;
    if (keyword === 'properties' && isRecord(value)) {
      strict.properties = Object.fromEntries(Object.entries(value).map(([field, inner]) => [field, convert(inner)]));
    } else if ((keyword === 'anyOf' || keyword === 'oneOf') && Array.isArray(value)) {
      strict.anyOf = value.map(convert);
    } else {
      strict[keyword] = keyword === 'items' ? convert(value) : value;
    }
  }
  return strict.properties ? { ...strict, additionalProperties: false } : strict;
}
