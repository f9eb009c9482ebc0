/** Up to this size a window grows a chunk at a time. A larger one doubles, so that scanning it again stays linear. */
const SMALL_WINDOW = 64 * 1024;

/** The unread part of a stream of text, and where in the stream it begins. */
export class TextWindow {
  text = '';
  line = 1;
  /** How many characters have been read from the stream. */
  received = 0;
  /** What stopped the stream early. The text before it is still read. */
  failure?: unknown;
  private ended = false;

  constructor(private readonly chunks: AsyncIterator<string>) {}

  /** Reads more. False at the end of the stream. */
  async grow(): Promise<boolean> {
    const before = this.text.length;
    const wanted = before < SMALL_WINDOW ? before + 1 : 2 * before;
    try {
      while (!this.ended && this.text.length < wanted) {
        const { done, value } = await this.chunks.next();
        if (done) this.ended = true;
        else this.text += value;
      }
    } catch (error) {
      this.ended = true;
      this.failure = error;
    }
    this.received += this.text.length - before;
    return this.text.length > before;
  }

  /** Reads until it holds `length` characters, or all that there are. */
  async fill(length: number): Promise<void> {
    while (this.text.length < length) if (!(await this.grow())) return;
  }

  take(length: number): string {
    const taken = this.text.slice(0, length);
    this.text = this.text.slice(length);
    this.line += countLineBreaks(taken);
    return taken;
  }

  /** Drops the rest of the line, however long. */
  async skipLine(): Promise<void> {
    while (!this.text.includes('\n')) {
      this.text = '';
      if (!(await this.grow())) return;
    }
    this.take(this.text.indexOf('\n') + 1);
  }
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
