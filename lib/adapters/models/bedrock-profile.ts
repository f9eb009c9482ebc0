/** The prefix of each geography's inference profiles, and the regions that can call them. */
export const GEOGRAPHIES: readonly (readonly [prefix: string, regions: RegExp])[] = [
  ['us-gov', /^us-gov-/],
  ['us', /^(us-(east|west)|ca)-/],
  ['eu', /^eu-/],
  ['jp', /^ap-northeast-[13]$/],
  ['au', /^ap-southeast-[246]$/],
];

/** Claude is served only through inference profiles. */
export function needsProfile(id: string): boolean {
  return id.startsWith('anthropic.');
}

/**
 * The id to call from a region. Undefined for a bare Claude id in a region of no geography:
 * the global profile may send data anywhere, so it is never chosen for the user.
 */
export function callableId(id: string, region: string): string | undefined {
  if (!needsProfile(id)) return id;
  const [prefix] = GEOGRAPHIES.find(([, regions]) => regions.test(region)) ?? [];
  return prefix && `${prefix}.${id}`;
}

export function noProfileAdvice(id: string, region: string): string {
  return `${region} is in no geography with a profile that Somni knows. Name one, such as global.${id}.`;
}
