import type { Change } from '../../dream/dream.js';
import { dreamPartition } from '../../dream/dream-store.js';
import type { Note } from '../../notes/note.js';
import { versionKey } from '../../notes/note-store.js';
import { pagesOf } from '../../storage/rows.js';
import { PLACEHOLDER } from '../masking/placeholder.js';
import { type Pass, rewriteRows, type Stage } from './pass.js';

export const rewriteDiffs: Stage = async (pass, page) => {
  const { items, next } = await pass.memory.dreams.list(pass.ref, page);
  let changes = 0;
  for (const { id } of items) {
    for await (const rows of pagesOf<Change>(pass.memory.table, dreamPartition({ ...pass.ref, id }), 'change#')) {
      changes += await rewriteRows(pass, rows, (change) => rewritten(pass, change));
    }
  }
  return { next, counts: { changes } };
};

/** A change copies its words from two versions of a note, which are rewritten by now, and knew their evidence. */
async function rewritten({ memory, ref, sanitizer }: Pass, change: Change): Promise<Change> {
  const keys = [change.version, change.version - 1].map((version) => versionKey(ref.tenant, change.note, version));
  const [made, earlier] = (await memory.table.get<Note>(keys)).map((row) => row?.value);
  const words = (copy: string, original: string | undefined): string =>
    sanitizer.text(original !== undefined && isMaskingOf(copy, original) ? original : copy);
  return {
    ...change,
    text: words(change.text, made?.text),
    before: change.before && { ...change.before, text: words(change.before.text, earlier?.text) },
    reason: words(change.reason, made?.reason),
  };
}

/** Whether `masked` is `text` with placeholders in place of some parts. A change that was held made no such version. */
function isMaskingOf(text: string, masked: string): boolean {
  const [first = '', ...others] = masked.split(PLACEHOLDER);
  if (others.length === 0 || !text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of others) {
    const at = text.indexOf(piece, position + 1);
    if (at < 0) return false;
    position = at + piece.length;
  }
  return text.endsWith(others.at(-1) ?? '');
}
