import { PortFault } from '../../memory/errors.js';
import { SECOND } from '../../memory/ports/clock.js';
import { optionalSetting } from './environment.js';
import { type DoctorResult, INDEX_NOT_FILLED, NO_INDEX } from './invocations.js';
import { probe } from './probe.js';
import { openEmbedder, openIndex } from './search-ports.js';

const PATIENCE_MS = 10 * SECOND;

/** Uses the model and the index as the API does, from the same network. It reads no one's data. */
export async function examine(): Promise<DoctorResult> {
  const id = optionalSetting('embeddingModel');
  const [model, index] = await Promise.all([
    id
      ? probe(PATIENCE_MS, async (signal) => openEmbedder()?.embed('Is anyone there?', signal))
      : ({ state: 'off' } as const),
    probe(PATIENCE_MS, searchIndex),
  ]);
  return { model: { ...model, id }, index };
}

async function searchIndex(): Promise<void> {
  const index = openIndex();
  if (!(await index.checkIndex())) throw new PortFault(NO_INDEX, true);
  if (!(await index.filling()).done) throw new PortFault(INDEX_NOT_FILLED, true);
  await index.byTerms({ within: { space: 'doctor' } }, ['doctor'], 1);
}
