import type { Claim, Material } from '../claim.js';
import { commitClaim } from '../commit.js';
import { resolveDates } from '../dates.js';
import { recordTests, type Test } from '../trial.js';
import { createVerifier } from '../verify.js';
import type { Reasoner } from './reasoner.js';

/** What code makes of one item of the model's answer. One rule can make a claim for each of several users. */
export type Proposal =
  { readonly claims: readonly Claim[] } | { readonly note: string; readonly test: Test } | { readonly refused: string };

/** Verifies the model's proposals as it does the miners', and commits those that pass. Gives a reason for each other. */
export async function commitProposals(
  { memory, journal, model }: Reasoner,
  proposals: readonly Proposal[],
  material: Material,
): Promise<string[]> {
  const verify = createVerifier(material);
  const refusals: string[] = [];
  for (const proposal of proposals) {
    if ('refused' in proposal) refusals.push(proposal.refused);
    else if ('test' in proposal) await recordTests(memory, journal, proposal.note, [proposal.test]);
    else {
      const verdicts = proposal.claims.map((claim) => verify(resolveDates({ ...claim, model: model.name })));
      for (const verdict of verdicts) if ('claim' in verdict) await commitClaim(memory, journal, verdict.claim);
      const [first] = verdicts;
      if (first && 'refused' in first && verdicts.every((verdict) => 'refused' in verdict))
        refusals.push(first.refused);
    }
  }
  return refusals;
}
