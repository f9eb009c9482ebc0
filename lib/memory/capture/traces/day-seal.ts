import type { Memory } from '../../memory.js';
import { DAY } from '../../ports/clock.js';
import { retryOnConflict } from '../../storage/retry.js';
import { getRow } from '../../storage/rows.js';
import { decrypt, encrypt, newCipherKey } from '../cipher.js';

/** Nothing that is sealed so may be kept longer. */
export const SEALED_DAYS = 7;

export interface Sealed {
  readonly at: number;
  readonly sealed: string;
}

/** Seals what belongs to no session yet with a sender's key of the day, which expires and is in no backup. */
export class DaySeal {
  private readonly keys = new Map<number, Promise<string>>();

  constructor(
    private readonly memory: Memory,
    private readonly sender: string,
  ) {}

  async seal(content: unknown): Promise<Sealed> {
    const at = this.memory.clock.now();
    return { at, sealed: encrypt(await this.keyAt(at), content) };
  }

  /** Gives nothing when the key is gone, as after a restore, so that such a row does not fail every request. */
  async unseal<Content>({ at, sealed }: Sealed): Promise<Content | undefined> {
    const key = await this.keyAt(at);
    try {
      return decrypt<Content>(key, sealed);
    } catch {
      this.memory.logger.warn('Part of a trace was dropped, as the key that sealed it is gone.');
      return undefined;
    }
  }

  private keyAt(time: number): Promise<string> {
    const day = Math.floor(time / DAY);
    const { sealingKeys } = this.memory;
    const put = { partition: `holding#${this.sender}#${day}`, sort: 'key' };
    const key =
      this.keys.get(day) ??
      retryOnConflict(async () => {
        const row = await getRow<string>(sealingKeys, put);
        if (row) return row.value;
        const value = newCipherKey();
        await sealingKeys.transact([{ put, value, expect: null, expiresAt: (day + SEALED_DAYS + 2) * DAY }]);
        return value;
      });
    this.keys.set(day, key);
    return key;
  }
}
