const MAX_TEXT_BYTES = 32 * 1024;
const MARKER_ROOM = 64;
const END_BYTES = (MAX_TEXT_BYTES - MARKER_ROOM) / 2;
/** The characters that are masked at each end of a long text. The rest would be cut anyway. */
const WINDOW = 48 * 1024;
/** A window can end inside a secret, which then goes unrecognised, so its inner edge is never kept. */
const MARGIN = 8 * 1024;
/** What a cut leaves of a placeholder. `[secret:3d2` would pass for a secret when the text is masked again. */
const PLACEHOLDER_START = /\[[\w-]+:[0-9a-f]{0,8}$/;
const PLACEHOLDER_END = /^[\w-]*:[0-9a-f]{8}\]/;

/**
 * Masks a text, and keeps its head and tail if it is long: errors and conclusions tend to stand at its ends.
 * Masking comes first, so that a cut never leaves half a secret.
 */
export function maskedEnds(text: string, mask: (part: string) => string): string {
  if (text.length > 2 * WINDOW) {
    const head = mask(text.slice(0, WINDOW)).slice(0, -MARGIN);
    const tail = mask(text.slice(-WINDOW)).slice(MARGIN);
    return joinEnds(head, tail, Buffer.byteLength(text));
  }
  const masked = mask(text);
  const bytes = Buffer.byteLength(masked);
  return bytes <= MAX_TEXT_BYTES ? masked : joinEnds(masked, masked, bytes);
}

function joinEnds(start: string, end: string, wholeBytes: number): string {
  const head = Buffer.from(start)
    .toString('utf8', 0, END_BYTES)
    .replace(/\ufffd$/, '')
    .replace(PLACEHOLDER_START, '');
  const tail = Buffer.from(end)
    .subarray(-END_BYTES)
    .toString()
    .replace(/^\ufffd{1,3}/, '')
    .replace(PLACEHOLDER_END, '');
  return `${head}\n[… ${wholeBytes - Buffer.byteLength(head + tail)} bytes cut …]\n${tail}`;
}
