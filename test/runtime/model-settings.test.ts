import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { readConfig } from '../../lib/runtime/config.js';
import { inProject } from '../support/run-cli.js';
import { tempFolder } from '../support/temp-folder.js';

const [OPENAI_API_KEY, SOMNI_MODEL_KEY] = [randomUUID(), randomUUID()];
const OWN = { SOMNI_MODEL: 'openai:qwen3', SOMNI_MODEL_URL: 'http://127.0.0.1:8080' };

describe("the model's settings", () => {
  it('leave it off by default, and for none', () => {
    expect([readConfig({}).model, readConfig({ ...OWN, SOMNI_MODEL: 'none' }).model]).toEqual([undefined, undefined]);
  });

  it('add /v1 to a bare address, and know no price', () => {
    expect(readConfig(OWN).model).toEqual({
      provider: 'openai',
      id: 'qwen3',
      url: 'http://127.0.0.1:8080/v1',
      timeoutMs: 300_000,
      windowTokens: 8192,
    });
  });

  it.each([
    [{ ...OWN, SOMNI_MODEL_URL: 'http://localhost:11434/v1' }, 4096],
    [{ SOMNI_MODEL: 'openai:gpt-5-mini', OPENAI_API_KEY }, 32_000],
    [{ SOMNI_MODEL: 'bedrock:anthropic.claude-sonnet-5-5' }, 32_000],
  ])('give a window that the server is sure to have (%#)', (environment, windowTokens) => {
    expect(readConfig(environment).model).toMatchObject({ windowTokens });
  });

  it.each([
    ['', OPENAI_API_KEY],
    ['https://eu.api.openai.com/v1', OPENAI_API_KEY],
    ['http://api.openai.com/v1', undefined],
    ['https://api.openai.com.example.org/v1', undefined],
    ['https://example.org/api.openai.com', undefined],
  ])('keep OPENAI_API_KEY for OpenAI: %s', (SOMNI_MODEL_URL, key) => {
    const config = readConfig({ ...OWN, SOMNI_EMBEDDER: 'openai:small', SOMNI_MODEL_URL, OPENAI_API_KEY });
    expect([config.model, config.embedder]).toMatchObject([{ key }, { key }]);
  });

  it.each([
    ['SOMNI_MODEL', 'quince'],
    ['SOMNI_MODEL', 'openai:'],
    ['SOMNI_MODEL_URL', 'quince:8080'],
    ['SOMNI_MODEL_URL', 'quince'],
    ['SOMNI_MODEL_URL', 'http://me:quince@localhost/v1'],
    ['SOMNI_MODEL_KEY', 'quince jam'],
    ['SOMNI_MODEL_WINDOW', '32k'],
    ['SOMNI_MODEL_WINDOW', '32'],
    ['SOMNI_MODEL_TIMEOUT', '0'],
    ['SOMNI_MODEL_PRICE', '3'],
    ['SOMNI_MODEL_PRICE', '-1,2'],
    ['SOMNI_EMBEDDER', 'bedrock:'],
    ['SOMNI_EMBEDDER_DIMENSIONS', '1.5'],
    ['SOMNI_SIMILARITY_FLOOR', '1'],
  ])('refuse %s=%s by name, without repeating it', (name, value) => {
    const read = () => readConfig({ ...OWN, [name]: value });
    expect(read).toThrow(new RegExp(`^${name}: must`));
    expect(read).not.toThrow(/quince/);
  });

  it('ask for a URL or a key, so that a forgotten URL sends no log to OpenAI without one', () => {
    const read = () => readConfig({ SOMNI_MODEL: 'openai:qwen3', SOMNI_EMBEDDER: 'openai:small' });
    expect(read).toThrow(/needs SOMNI_EMBEDDER_URL.*needs SOMNI_MODEL_URL/);
  });

  it('load no SDK before a model is asked', () => {
    const program = `
      import { createRequire } from 'node:module';
      import { readConfig } from './lib/runtime/config.ts';
      import { openLocalPorts } from './lib/runtime/local-ports.ts';
      const { ports, close } = openLocalPorts(readConfig(process.env), console);
      const loaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => /@aws-sdk|undici/.test(path));
      const before = loaded();
      await ports.embedder.load();
      console.log(before, loaded());
      close();`;
    const env = {
      ...OWN,
      SOMNI_EMBEDDER: 'bedrock:titan',
      SOMNI_DATA: tempFolder(),
      AWS_EC2_METADATA_DISABLED: 'true',
    };
    const options = ['--no-warnings', '--import', 'tsx', '--input-type=module', '--eval', program];
    expect(execFileSync(process.execPath, options, { cwd: inProject('.'), env, encoding: 'utf8' })).toBe(
      'false true\n',
    );
  });
});

describe("the embedder's settings", () => {
  const both = { ...OWN, SOMNI_MODEL_KEY, SOMNI_EMBEDDER: 'openai:small' };

  it("take the model's server and key", () => {
    expect(readConfig(both).embedder).toMatchObject({ url: 'http://127.0.0.1:8080/v1', key: SOMNI_MODEL_KEY });
  });

  it("keep the model's key from another server, and its URL from another provider", () => {
    expect(readConfig({ ...both, SOMNI_EMBEDDER_URL: 'http://127.0.0.1:8081' }).embedder).toMatchObject({
      key: undefined,
    });
    expect(readConfig({ ...both, SOMNI_EMBEDDER: 'bedrock:titan' }).embedder).toMatchObject({ url: undefined });
  });

  it('refuse a size that Titan does not have', () => {
    const read = () => readConfig({ SOMNI_EMBEDDER: 'bedrock:titan', SOMNI_EMBEDDER_DIMENSIONS: '384' });
    expect(read).toThrow('256, 512, 1024');
  });
});
