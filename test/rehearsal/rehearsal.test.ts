import { afterAll, describe } from 'vitest';
import { optional } from '../services/optional.js';
import { synthesize } from './cloud/assembly.js';
import { startBackends } from './cloud/backends.js';
import { STAGE } from './somni.js';
import { consoleSuite } from './suites/console.js';
import { deliverySuite } from './suites/delivery.js';
import { formatsSuite } from './suites/formats.js';
import { governSuite } from './suites/govern.js';
import { loopSuite } from './suites/loop.js';
import { modelSuite } from './suites/model.js';
import { operationsSuite } from './suites/operations.js';
import { searchSuite } from './suites/search.js';
import { transferSuite } from './suites/transfer.js';
import { wiringSuite } from './suites/wiring.js';

// The suites share this file so that they share one OpenSearch, and all but the last one synthesized app.
const [assembly, backends] = await Promise.all([
  synthesize({ stage: STAGE }),
  optional('moto, OpenSearch and the embedding model', startBackends),
]);
afterAll(() => assembly.remove());

describe.skipIf(!backends)('the rehearsal', { timeout: 180_000 }, () => {
  const stage = { assembly, backends };
  describe('the loop', () => loopSuite(stage));
  describe('the loop fails without', () => wiringSuite(stage));
  describe('nothing is lost or counted twice when', () => deliverySuite(stage));
  describe('the index is right in the end when', () => searchSuite(stage));
  describe('operations', () => operationsSuite(stage));
  describe('governing', () => governSuite(stage));
  describe('transfer', () => transferSuite(stage));
  describe('other formats', () => formatsSuite(stage));
  describe('the console', () => consoleSuite(stage));
  describe('a model on Bedrock', () => modelSuite(stage));
});
