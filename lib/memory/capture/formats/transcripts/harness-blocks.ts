const OPENING_TAG = /^<([a-z][\w -]{0,40}?)(?: [\w-]+="[^"]{0,500}"){0,20}>/i;

export interface HarnessBlock {
  readonly tag: string;
  /** With its tags. */
  readonly whole: string;
  readonly inner: string;
}

/** Takes the harness's tagged blocks off the front of a turn. One that is never closed runs to the end. */
export function peelBlocks(text: string, tags: RegExp): { blocks: HarnessBlock[]; rest: string } {
  const blocks: HarnessBlock[] = [];
  let rest = text;
  for (;;) {
    const ahead = rest.trimStart();
    const [opening, tag] = OPENING_TAG.exec(ahead) ?? [];
    if (!opening || !tag || !tags.test(tag)) return { blocks, rest: blocks.length > 0 ? ahead : text };
    const closing = `</${tag}>`;
    const found = ahead.indexOf(closing);
    const end = found < 0 ? ahead.length : found;
    blocks.push({ tag, whole: ahead.slice(0, end + closing.length), inner: ahead.slice(opening.length, end).trim() });
    rest = ahead.slice(end + closing.length);
  }
}
