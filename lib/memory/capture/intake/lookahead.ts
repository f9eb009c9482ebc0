import type { Fault, Value } from './finding.js';
import { FORMAT_NAMES, formatOf, isLooseMessage, isMessageFormat } from './recognise.js';

const MOST_HELD = 200;

type Item = Value | Fault;

/** Holds back the first values of a file until they show its format. A transcript may begin with bookkeeping. */
export class Lookahead {
  private readonly held: Item[] = [];
  /** What bare messages show so far. A later one may be more telling: plain text looks alike in every dialect. */
  private likely?: string;

  constructor(public format?: string) {}

  /** Gives the items that need wait no longer, in order. */
  add(item: Item): Item[] {
    if (this.format || (this.held.length === 0 && !('value' in item))) return [item];
    this.held.push(item);
    if ('value' in item) this.consider(item.value);
    if (this.format) return this.held.splice(0);
    if (this.held.length <= MOST_HELD) return [];
    return this.likely ? this.end() : this.held.splice(0, 1);
  }

  end(): Item[] {
    this.format ??= this.likely;
    return this.held.splice(0);
  }

  private consider(value: unknown): void {
    const shown = formatOf(value);
    if (!shown) return;
    if (!isMessageFormat(shown)) this.format = shown;
    else if (!isLooseMessage(value)) this.format = this.likely ?? shown;
    else if (!this.likely || FORMAT_NAMES.indexOf(shown) < FORMAT_NAMES.indexOf(this.likely)) this.likely = shown;
  }
}
