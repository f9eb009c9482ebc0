import { isRecord } from '../../../json.js';
import { countIn, type Fields, fieldsIn, listIn, textIn } from '../values.js';

/** By their dotted names. */
export type Attributes = ReadonlyMap<string, unknown>;

const DEEPEST_VALUE = 64;
const DEEPEST_NAME = 12;

/** Takes OTLP's list of keys and values, a flat object, or the nested one that Phoenix exports. */
export function attributesIn(value: unknown): Attributes {
  const attributes = new Map<string, unknown>();
  const add = (name: string, inner: unknown, depth: number): void => {
    if (inner === null || inner === undefined) return;
    attributes.set(name, inner);
    if (typeof inner !== 'object' || depth >= DEEPEST_NAME) return;
    // A vector of numbers names nothing.
    if (Array.isArray(inner) && !isRecord(inner[0])) return;
    for (const [key, part] of Object.entries(inner)) add(`${name}.${key}`, part, depth + 1);
  };
  const fields = Array.isArray(value) ? keyValues(value, 0) : fieldsIn(value);
  for (const [name, inner] of Object.entries(fields)) add(name, inner, 1);
  return attributes;
}

/** The value of the first of these attributes that is there. */
export function firstOf(attributes: Attributes, ...names: readonly string[]): unknown {
  return names.map((name) => attributes.get(name)).find((value) => value !== undefined);
}

/** The items of a list that was flattened to `NAME.0.FIELD`, in order. */
export function itemsOf(attributes: Attributes, name: string): Attributes[] {
  const items = new Map<number, Map<string, unknown>>();
  for (const [key, value] of attributes) {
    const [, index, field] = (key.startsWith(name) && /^\.(\d+)\.(.+)$/.exec(key.slice(name.length))) || [];
    if (field) items.set(Number(index), (items.get(Number(index)) ?? new Map()).set(field, value));
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
}

/** OTLP's JSON writes a field in camel case, and tools that print the protobuf write it in snake case. */
export function fieldOf(fields: Fields, camelCase: string): unknown {
  return fields[camelCase] ?? fields[camelCase.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ?? undefined;
}

function keyValues(pairs: unknown, depth: number): Fields {
  return Object.fromEntries(
    listIn(pairs)
      .map(fieldsIn)
      .map(({ key, value }) => [textIn(key) ?? '', anyValue(value, depth)]),
  );
}

function anyValue(value: unknown, depth: number): unknown {
  if (!isRecord(value)) return value;
  if (depth >= DEEPEST_VALUE) return undefined;
  const [list, pairs, whole] = ['arrayValue', 'kvlistValue', 'intValue'].map((name) => fieldOf(value, name));
  if (list) return listIn(fieldsIn(list).values).map((item) => anyValue(item, depth + 1) ?? null);
  if (pairs) return keyValues(fieldsIn(pairs).values, depth + 1);
  // An id of 64 bits keeps its digits.
  if (whole !== undefined)
    return typeof whole === 'string' && Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
  return fieldOf(value, 'stringValue') ?? fieldOf(value, 'boolValue') ?? fieldOf(value, 'doubleValue');
}

/** The tokens that a model read and wrote, by the names of each convention. */
export function tokensOf(attributes: Attributes): number | undefined {
  const count = (...names: string[]): number | undefined => countIn(firstOf(attributes, ...names));
  const read = count(
    'gen_ai.usage.input_tokens',
    'gen_ai.usage.prompt_tokens',
    'llm.token_count.prompt',
    'ai.usage.inputTokens',
    'ai.usage.promptTokens',
  );
  const written = count(
    'gen_ai.usage.output_tokens',
    'gen_ai.usage.completion_tokens',
    'llm.token_count.completion',
    'ai.usage.outputTokens',
    'ai.usage.completionTokens',
  );
  if (read !== undefined || written !== undefined) return (read ?? 0) + (written ?? 0);
  return count('gen_ai.usage.total_tokens', 'llm.token_count.total', 'llm.usage.total_tokens');
}
