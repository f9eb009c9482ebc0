const KNOWN_NAMES_SHOWN = 8;

/** JSON for a diff or a review, which a trigger's hundreds of known names would drown. `--json` has them all. */
export function briefJson(value: unknown): string {
  return JSON.stringify(value, (key, part) =>
    key === 'known' && Array.isArray(part) && part.length > KNOWN_NAMES_SHOWN
      ? [...part.slice(0, KNOWN_NAMES_SHOWN), `… ${part.length - KNOWN_NAMES_SHOWN} more`]
      : part,
  );
}
