import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { testCli } from '../../support/run-cli.js';
import { testSomni } from '../../support/test-somni.js';
import { hasSamples, SAMPLES, sampleText } from '../support.js';

const FORMAT_OF_FOLDER = { 'anthropic-messages': 'anthropic', otlp: 'otel', 'otel-flat-spans': 'otel' };
const WITHOUT_CONVERSATION = ['otlp/spec-example.json'];

const files = (hasSamples ? readdirSync(SAMPLES, { recursive: true, encoding: 'utf8' }) : [])
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\/.*\.jsonl?$/.test(file))
  .sort();

function formatOf(file: string): string {
  const [folder, name] = file.split('/');
  return name.startsWith('langsmith') ? 'langsmith' : (FORMAT_OF_FOLDER[folder] ?? folder);
}

describe.skipIf(!hasSamples)('every sample', () => {
  it('is read by the command, and only once', async () => {
    const somni = testCli();
    const args = ['ingest', ...files.map((file) => join(SAMPLES, file))];
    const first = await somni.json(args);
    expect(first.files.map((read) => [relative(SAMPLES, read.file), read.format, read.noConversation])).toEqual(
      files.map((file) => [join(file), formatOf(file), WITHOUT_CONVERSATION.includes(file)]),
    );
    expect(first.accepted).toBeGreaterThan(files.length);
    const duplicates = first.accepted + first.duplicates;
    expect(await somni.json(args)).toMatchObject({ accepted: 0, duplicates, skipped: [], sessions: first.sessions });
  });

  it('is read by the API, and only once', async () => {
    const somni = testSomni();
    for (const [index, file] of files.entries()) {
      const send = async () => (await somni.request('POST', `/v1/logs?space=s${index}`, sampleText(file))).body;
      const first = await send();
      if (WITHOUT_CONVERSATION.includes(file)) {
        expect(first.detail, file).toContain(`holds no conversation, read as ${formatOf(file)}`);
        continue;
      }
      expect(first, file).toMatchObject({ format: formatOf(file), skipped: [] });
      expect(first.accepted, file).toBeGreaterThan(0);
      expect(await send(), file).toMatchObject({ accepted: 0, duplicates: first.accepted + first.duplicates });
    }
  });
});
