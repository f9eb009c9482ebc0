import type { Case } from '../rig.js';
import { damagedIndex } from './damaged-index.js';
import { deadModel } from './dead-model.js';
import { fullDisk, readOnly } from './disk.js';
import { fuzz } from './fuzz.js';
import { kills } from './kills.js';
import { limits } from './limits.js';
import { proportion } from './proportion.js';
import { termination } from './termination.js';
import { traffic } from './traffic.js';
import { twoProcesses } from './two-processes.js';

export const CASES: Readonly<Record<string, Case>> = {
  kills,
  'full-disk': fullDisk,
  'read-only': readOnly,
  'damaged-index': damagedIndex,
  'dead-model': deadModel,
  'two-processes': twoProcesses,
  termination,
  traffic,
  limits,
  proportion,
  fuzz,
};
