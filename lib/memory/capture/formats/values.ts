import { isRecord, type Json } from '../../json.js';
import { hashKey, MAX_ID_CHARACTERS } from '../../scope.js';
import { timeSchema } from '../time.js';

/** Epoch times above these are in nanoseconds and in microseconds: as the next larger unit they lie past the year 5000. */
const FIRST_NANOSECONDS = 1e17;
const FIRST_MICROSECONDS = 1e14;

export type Fields = Record<string, unknown>;

/** Lets a reader walk into input of any shape: what is no object has no fields. */
export function fieldsIn(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listIn(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A role or a type, in whatever letter case it was written. */
export function keywordIn(value: unknown): string | undefined {
  return textIn(value)?.trim().toLowerCase();
}

/** An id or a name. One that is too long for a log is replaced by its hash. */
export function idIn(value: unknown): string | undefined {
  const id = Number.isSafeInteger(value) ? String(value) : textIn(value)?.toWellFormed();
  if (!id?.trim()) return undefined;
  return id.length > MAX_ID_CHARACTERS ? hashKey(id) : id;
}

export function countIn(value: unknown): number | undefined {
  const count = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof count === 'number' && Number.isFinite(count) && count >= 0 ? count : undefined;
}

/** As ISO 8601, from any way that a log may write a time, or from epoch microseconds or nanoseconds. */
export function timeIn(value: unknown): string | undefined {
  const count = countIn(value) ?? 0;
  const unitsAMillisecond = count >= FIRST_NANOSECONDS ? 1e6 : count >= FIRST_MICROSECONDS ? 1e3 : undefined;
  return timeSchema.safeParse(unitsAMillisecond ? Math.round(count / unitsAMillisecond) : value).data;
}

/** Many formats keep JSON inside a string. Any other string stays as it is. */
export function jsonIn(value: unknown): Json {
  if (typeof value !== 'string' || !/^\s*[{[]/.test(value)) return (value ?? null) as Json;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
