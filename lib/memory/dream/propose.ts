import type { Claim, Material } from './claim.js';
import { MINERS } from './miners/index.js';
import { callsByTool, type Replay } from './replay.js';

export interface Mined {
  readonly material: Material;
  readonly claims: readonly Claim[];
  /** Sessions that made a miner throw. */
  readonly broken: ReadonlyMap<Replay, unknown>;
}

/** Runs the miners. A session that breaks one is set aside, so that it cannot keep a space from dreaming. */
export function propose(fresh: readonly Replay[], window: readonly Replay[], minUsers: number): Mined {
  const broken = new Map<Replay, unknown>();
  try {
    return { ...mine(fresh, window, minUsers), broken };
  } catch {
    for (const replay of [...fresh, ...window]) {
      try {
        mine([replay], [], minUsers);
      } catch (error) {
        broken.set(replay, error);
      }
    }
    const isSound = (replay: Replay): boolean => !broken.has(replay);
    return { ...mine(fresh.filter(isSound), window.filter(isSound), minUsers), broken };
  }
}

function mine(fresh: readonly Replay[], window: readonly Replay[], minUsers: number): Omit<Mined, 'broken'> {
  const all = [...window, ...fresh];
  const material: Material = { fresh, all, calls: callsByTool(all), minUsers };
  return { material, claims: MINERS.flatMap((miner) => miner(material)) };
}
