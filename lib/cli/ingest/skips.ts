import type { Fault } from '../../memory/capture/intake/finding.js';

const SHOWN_OF_A_KIND = 10;

export interface Skip extends Omit<Fault, 'cut'> {
  readonly file: string;
}

/** Tells of each skip as it happens, until a file has had the same problem many times. */
export class Skips {
  readonly all: Skip[] = [];
  private readonly kinds = new Map<string, { first: Skip; count: number }>();

  constructor(private readonly tell: (line: string) => void) {}

  add(skip: Skip): void {
    const { file, line, reason } = skip;
    const key = `${file}\n${reason.replace(/\d+/g, '')}`;
    const kind = this.kinds.get(key) ?? { first: skip, count: 0 };
    this.kinds.set(key, kind);
    this.all.push(skip);
    if (++kind.count <= SHOWN_OF_A_KIND) this.tell(`${file}${line === undefined ? '' : `:${line}`}: ${reason}`);
  }

  sayWhatWasNotShown(): void {
    for (const { first, count } of this.kinds.values()) {
      if (count <= SHOWN_OF_A_KIND) continue;
      this.tell(`${first.file}: ${count - SHOWN_OF_A_KIND} more like line ${first.line}; --json lists them all`);
    }
  }
}
