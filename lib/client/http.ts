// How a request to the API is written and its answer read: the same for the client, the command and the console.

/** A server's address, without the `/v1` or the slash that people often paste with it. */
export function baseUrl(url: string): string {
  return url.replace(/\/*(\/v1)?\/*$/, '');
}

/** A URL would read an empty id, `.` or `..` as another route. */
export function leadsElsewhere(id: string): boolean {
  return /^\.{0,2}$/.test(id ?? '');
}

export function pathOf(collection: string, id: string, part?: string): string {
  if (leadsElsewhere(id)) throw new TypeError('An id or a name must not be empty, or dots alone.');
  // A lone surrogate has no UTF-8, and so no percent-encoding.
  if (/\p{Cs}/u.test(id)) throw new TypeError('An id or a name must not hold half a character.');
  return `/v1/${collection}/${encodeURIComponent(id)}${part ? `/${part}` : ''}`;
}

/** A list repeats its parameter, and what is unset is left out. */
export function queryString(query: object): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name, String(value)]),
  );
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
}

export function headersFor(key: string, json: string | undefined, role?: string): Record<string, string> {
  return {
    authorization: `Bearer ${key}`,
    accept: 'application/json',
    ...(role && { 'somni-role': role }),
    ...(json !== undefined && { 'content-type': 'application/json' }),
  };
}

/** `Retry-After` holds seconds or a date. */
export function askedWaitMs({ headers }: Response): number | undefined {
  const asked = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
