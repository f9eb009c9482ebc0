import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { adminKeyPath, folderAdminKey } from '../../lib/runtime/admin-key.js';
import { readConfig } from '../../lib/runtime/config.js';
import { tempFolder } from '../support/temp-folder.js';

describe('the configuration', () => {
  it('takes an empty variable as unset', () => {
    expect(readConfig({ SOMNI_DATA: '', SOMNI_URL: '', SOMNI_RATE_LIMIT: '' })).toEqual(readConfig({}));
  });

  it('reads its variables', () => {
    const environment = {
      SOMNI_DATA: 'here',
      SOMNI_EMBEDDER: 'none',
      SOMNI_QUIET_SECONDS: '0',
      SOMNI_API_KEY: 'abc\n',
    };
    expect(readConfig(environment)).toMatchObject({
      dataFolder: 'here',
      embedder: undefined,
      quietSeconds: 0,
      apiKey: 'abc',
    });
  });

  it('names every bad variable at once, and repeats no value', () => {
    const read = () =>
      readConfig({ SOMNI_URL: 'ftp://quince', SOMNI_API_KEY: 'quince jam', SOMNI_RATE_LIMIT: 'quince' });
    expect(read).toThrow(/SOMNI_URL.*SOMNI_API_KEY.*SOMNI_RATE_LIMIT/);
    expect(read).not.toThrow(/quince/);
  });

  it.each([
    ['SOMNI_QUIET_SECONDS', '-1', '0 or more'],
    ['SOMNI_RATE_LIMIT', '0', '1 or more'],
    ['SOMNI_RAW_LOG_DAYS', '0', 'from 1 to 3650'],
    ['SOMNI_RAW_LOG_DAYS', '1.5', 'a whole number'],
  ])('says what %s takes, when given %s', (name, value, range) => {
    expect(() => readConfig({ [name]: value })).toThrow(range);
  });
});

describe("a folder's admin key", () => {
  it('is made once, for its owner alone', () => {
    const folder = join(tempFolder(), 'new');
    const key = folderAdminKey(folder);
    expect(folderAdminKey(folder)).toBe(key);
    expect(folderAdminKey(tempFolder())).not.toBe(key);
    expect(readdirSync(folder)).toEqual(['admin.key']);
    if (process.platform !== 'win32') expect(statSync(adminKeyPath(folder)).mode & 0o777).toBe(0o600);
  });

  it('is refused when its file is empty', () => {
    const folder = tempFolder();
    writeFileSync(adminKeyPath(folder), '\n');
    expect(() => folderAdminKey(folder)).toThrow(/is empty/);
  });
});
