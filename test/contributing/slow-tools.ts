import type { Claim, Material } from '../../lib/memory/dream/claim.js';
import { holdingsOf } from '../../lib/memory/dream/ownership.js';

const SLOW_MS = 60_000;

export function mineSlowTools({ calls, minUsers }: Material): Claim[] {
  return [...calls].flatMap(([tool, ofTool]) => {
    const slow = ofTool.filter(({ result }) => (result.durationMs ?? 0) >= SLOW_MS);
    return holdingsOf(slow, minUsers).map(({ user, items }) => ({
      kind: 'fact',
      keys: [`slow ${tool}`],
      user,
      text: `A call of ${tool} can take over a minute.`,
      trust: 'tool',
      evidence: items.map((call) => call.citeInput()),
    }));
  });
}
