/** It holds neither the request nor OpenSearch's reasons, as both can quote a user's text. */
export class OpenSearchError extends Error {
  override readonly name = 'OpenSearchError';

  constructor(
    message: string,
    /** Absent when no answer came. */
    readonly status?: number,
    /** OpenSearch's name for the fault. */
    readonly type?: string,
  ) {
    super(message);
  }
}

/** The index is not the one that this configuration would create. */
export class IndexMismatch extends Error {
  override readonly name = 'IndexMismatch';
}

export interface Fault {
  readonly type?: string;
  readonly reason?: string;
  readonly root_cause?: readonly { readonly type?: string }[];
}

/** A conflict, a full queue or a fault of the server. */
export function isPassing(status: number): boolean {
  return status === 409 || status === 429 || status >= 500;
}

export function refusal(what: string, status: number, fault?: Fault, detail?: string): OpenSearchError {
  const type = fault?.root_cause?.[0]?.type ?? fault?.type;
  const reason = [status, type, detail].filter(Boolean).join(' ');
  return new OpenSearchError(`OpenSearch refused ${what}: ${reason}`, status, type);
}

/** For `catch`: an index that does not exist holds nothing. */
export function ignoreMissingIndex(error: unknown): undefined {
  if (!(error instanceof OpenSearchError && error.type === 'index_not_found_exception')) throw error;
}
