export interface Figure {
  readonly name: string;
  readonly measured: string;
  readonly target?: string;
  readonly met?: boolean;
}

export function percentile(values: readonly number[], percent: number): number {
  if (values.length === 0) throw new RangeError('Nothing was measured.');
  return values.toSorted((a, b) => a - b)[Math.floor((values.length * percent) / 100)] as number;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function counted(count: number): string {
  return count.toLocaleString('en-US');
}

export function ratio(name: string, value: number, base: number, unit: string, atMost?: number): Figure {
  const shown = (amount: number): string => counted(Number(amount.toPrecision(3)));
  const measured = `${(value / base).toFixed(2)}× (${shown(value)} / ${shown(base)} ${unit})`;
  return { name, measured, ...(atMost && { target: `at most ${atMost}×`, met: value / base <= atMost }) };
}

/** A count that must be 0. */
export function none(name: string, count: number): Figure {
  return { name, measured: counted(count), target: '0', met: count === 0 };
}

export function tableOf(title: string, figures: readonly Figure[]): string {
  const cells = figures.map(({ name, measured, target, met }) => [
    name,
    measured,
    target ? `${target}: ${met ? 'met' : 'MISSED'}` : '',
  ]);
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const lines = cells.map((row) => `  ${row.map((cell, n) => cell.padEnd(widthOf(n))).join('   ')}`.trimEnd());
  return [title, ...lines].join('\n');
}
