import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { inProject } from './support/run-cli.js';

const read = (path) => readFileSync(inProject(path), 'utf8');
/** A comment that names a file, and the code block after it. */
const EMBEDDED = /^<!-- (\S+\/\S+) -->\n+```\w*\n([\s\S]*?)^```/gm;

it('each example in the manual is the file that the tests run', () => {
  const embedded = ['CONTRIBUTING.md', ...readdirSync(inProject('docs')).map((name) => `docs/${name}`)]
    .filter((name) => name.endsWith('.md'))
    .flatMap((page) => [...read(page).matchAll(EMBEDDED)].map(([, file, code]) => ({ page, file, code })));
  expect(embedded.map(({ file }) => file)).toContain('examples/client.ts');
  for (const { page, file, code } of embedded) expect(code, `${file} in ${page}`).toBe(read(file));
});
