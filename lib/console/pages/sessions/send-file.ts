import { SomniError } from '../../../client/error.js';
import { hasStatus, MAX_BINARY_BYTES, request } from '../../api/request.js';
import type { Receipt } from '../../api/types.js';

/** Past this, a tab would hold too much, and the command streams. */
const MAX_FILE_BYTES = 200_000_000;
const MAX_REQUEST_BYTES = 5_000_000;
const LINES_A_REQUEST = 500;
const TOO_LARGE = 'It is more than one request takes, and cannot be split here. Import it with: somni ingest FILE';

type Send = (part: Blob) => Promise<Receipt>;

/**
 * Sends a file as it is, for the server to tell its format. JSON Lines of Somni's own logs are split when they are
 * too large, as each line stands alone. In other formats a line needs those before it.
 */
export async function sendFile(
  file: Blob,
  scope: { space: string; user?: string },
  onReceipt: (receipt: Receipt) => void,
): Promise<void> {
  const send: Send = (part) => request('POST', '/v1/logs', { query: scope, file: part });
  if (file.size === 0) throw new Error('The file is empty.');
  const lines = file.size <= MAX_FILE_BYTES ? (await file.text()).split('\n') : [];
  const first = lines.find((line) => line.trim()) ?? '';
  // Data sets keep each log in a row of their own, under `log`.
  if (isLog(valueIn(first)?.log))
    return sendLines(
      lines.map((line) => JSON.stringify(valueIn(line)?.log) ?? line),
      send,
      onReceipt,
    );
  const receipt = file.size <= MAX_REQUEST_BYTES ? await unlessTooLarge(send(file)) : undefined;
  if (receipt) return onReceipt(receipt);
  if (!isLog(valueIn(first))) throw new Error(TOO_LARGE);
  return sendLines(lines, send, onReceipt);
}

async function sendLines(lines: readonly string[], send: Send, onReceipt: (receipt: Receipt) => void): Promise<void> {
  let count = LINES_A_REQUEST;
  for (let start = 0; start < lines.length; ) {
    const text = lines.slice(start, start + count).join('\n');
    const part = new Blob([text]);
    const receipt =
      text.trim() && part.size <= MAX_BINARY_BYTES ? await unlessTooLarge(send(part).catch(allSkipped)) : undefined;
    if (receipt || !text.trim()) {
      if (receipt)
        onReceipt({ ...receipt, skipped: receipt.skipped.map((skip) => ({ ...skip, line: skip.line + start })) });
      start += count;
    } else if (count > 1) count = Math.ceil(count / 2);
    else throw new Error(`Line ${start + 1}: ${TOO_LARGE}`);
  }
}

/** The server refuses a part in which every line is bad. The other parts are still to be sent. */
function allSkipped(error: unknown): Receipt {
  if (!(error instanceof SomniError) || error.status === 413 || !error.skipped?.length) throw error;
  const skipped = [...error.skipped] as Receipt['skipped'];
  return { format: 'somni', accepted: 0, duplicates: 0, sessions: 0, leftOut: {}, skipped };
}

function unlessTooLarge(sending: Promise<Receipt>): Promise<Receipt | undefined> {
  return sending.catch((error: unknown) => (hasStatus(error, 413) ? undefined : Promise.reject(error)));
}

function isLog(value: unknown): boolean {
  return Array.isArray((value as { events?: unknown } | undefined)?.events);
}

function valueIn(line: string): { log?: unknown } | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
