import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../../lib/memory/collections.js';

export interface Log {
  readonly space: string;
  readonly user?: string;
  readonly session: string;
  readonly events: readonly ({ readonly text?: string } & Record<string, unknown>)[];
}

function readRows<Row>(dataFolder: string, name: string): Row[] {
  const lines = readFileSync(join(dataFolder, `${name}.jsonl`), 'utf8');
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function readLogs(dataFolder: string, suite: string): Log[] {
  return readRows<{ log: Log }>(dataFolder, suite).map(({ log }) => log);
}

/** The texts that the scorer's `latency` suite stores as notes, in its order. */
export function readTurns(dataFolder: string): string[] {
  const logs = ['locomo', 'memora'].flatMap((suite) => readLogs(dataFolder, suite));
  const texts = logs.flatMap(({ events }) => events.map(({ text }) => text ?? ''));
  return unique(texts).filter((text) => text.length > 30 && text.length < 500);
}

export function readTasks(dataFolder: string): string[] {
  return unique(readRows<{ task: string }>(dataFolder, 'locomo.questions').map(({ task }) => task));
}
