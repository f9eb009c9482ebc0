import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Conversion } from '../../lib/memory/capture/intake/conversion.js';
import type { Log, LogEvent } from '../../lib/memory/capture/log.js';

/** Real files of each format, which are kept beside the repository. */
export const SAMPLES = fileURLToPath(new URL('../../../shared/data/formats', import.meta.url));
export const hasSamples = existsSync(SAMPLES);

export interface Read {
  readonly format: string | undefined;
  readonly logs: Log[];
  /** Those of all the logs, in the order that the reader gave them. */
  readonly events: LogEvent[];
  readonly leftOut: Record<string, number>;
  readonly faults: { reason: string; line: number }[];
}

/** Reads values as the lines of one file. */
export function readValues(values: readonly unknown[], format?: string): Read {
  const conversion = new Conversion(format);
  const findings = values.flatMap((value, index) => conversion.read({ value, line: index + 1 }));
  findings.push(...conversion.end());
  const logs = findings.flatMap((found) => ('log' in found ? [found.log] : []));
  const faults = findings.flatMap((found) => ('log' in found ? [] : [{ reason: found.reason, line: found.line }]));
  const events = logs.flatMap((log) => log.events);
  return { format: conversion.format, logs, events, leftOut: conversion.leftOut, faults };
}

export function sampleText(relativePath: string): string {
  return readFileSync(join(SAMPLES, relativePath), 'utf8');
}

/** A sample's JSON values: its lines, the items of its array, or its one object. */
export function sampleValues(relativePath: string): unknown[] {
  const text = sampleText(relativePath);
  const texts = relativePath.endsWith('.jsonl') ? text.split('\n').filter((line) => line.trim()) : [text];
  return texts.flatMap((json) => JSON.parse(json));
}

export function readSample(relativePath: string): Read {
  return readValues(sampleValues(relativePath));
}
