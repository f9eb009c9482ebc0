/** JSON of any value: a cycle becomes "[circular]", a BigInt its digits, an error its message, a map or a set its items. */
export function toJson(value: unknown): string {
  const ancestors: { holder: unknown; original: unknown }[] = [];
  function replace(this: unknown, _key: string, original: unknown): unknown {
    if (typeof original === 'bigint') return original.toString();
    if (typeof original !== 'object' || original === null) return original;
    if (original instanceof Error) return String(original);
    while (ancestors.length > 0 && ancestors.at(-1)?.holder !== this) ancestors.pop();
    if (ancestors.some((ancestor) => ancestor.original === original)) return '[circular]';
    const holder = original instanceof Map || original instanceof Set ? [...original] : original;
    ancestors.push({ holder, original });
    return holder;
  }
  return JSON.stringify(value, replace) ?? 'null';
}

export function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The head and the tail of a long text, as the server would keep them. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2) - 2;
  return `${text.slice(0, half)} … ${text.slice(-half)}`.replace(/\p{Cs}/gu, '');
}

export function withoutUndefined<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
