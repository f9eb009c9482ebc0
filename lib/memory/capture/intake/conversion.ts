import { nestsDeeperThan } from '../../json.js';
import type { Findings, Format, FormatReader } from '../formats/format.js';
import { FORMATS } from '../formats/index.js';
import { CAPTURE_LIMITS } from '../log.js';
import { checkedLog } from './checked-log.js';

const LOOKAHEAD_VALUES = 200;
/** OTLP spends three levels on each one of an attribute's value, inside a dozen of its own. */
const DEEPEST_VALUE = 3 * CAPTURE_LIMITS.jsonDepth + 16;

/** Picks one reader for the values of a file or a request, and runs it. */
export class Conversion {
  private reader?: FormatReader;
  private held: { value: unknown; line: number }[] = [];

  constructor(
    private readonly findings: Findings,
    public format?: Format,
  ) {}

  read(value: unknown, line: number): void {
    if (nestsDeeperThan(value, DEEPEST_VALUE)) {
      this.findings.fault(`JSON may nest at most ${DEEPEST_VALUE} deep`, line);
      return;
    }
    this.held.push({ value, line });
    this.format ??= FORMATS.find((format) => format.recognises(value));
    if (this.format || this.held.length > LOOKAHEAD_VALUES) this.replay();
  }

  end(): void {
    this.replay();
    this.reader?.end();
  }

  private replay(): void {
    const { findings } = this;
    this.reader ??= this.format?.open({
      ...findings,
      log: (log, line) => {
        const checked = checkedLog(log, (reason) => findings.fault(reason, line));
        if (checked) findings.log(checked, line);
      },
    });
    for (const { value, line } of this.held.splice(0)) {
      if (this.reader) this.reader.read(value, line);
      else findings.fault('is in no format that Somni reads', line);
    }
  }
}
