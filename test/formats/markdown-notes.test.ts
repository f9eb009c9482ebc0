import fc from 'fast-check';
import { expect, it } from 'vitest';
import { notesInMarkdown } from '../../lib/cli/ingest/markdown-notes.js';
import { MAX_NOTE_CHARACTERS } from '../../lib/memory/notes/note.js';

const textsOf = (...lines) => notesInMarkdown(lines.join('\n')).map(({ text }) => text);

it('makes a note of each paragraph, bullet, numbered list and table row, with its line', () => {
  const markdown = [
    '# MEMORY.md',
    '',
    'The shop runs on **Postgres 16**,',
    'in one region.',
    '',
    '## Preferences',
    '- Short answers',
    '- Tabs',
    '  - also in YAML comments',
    '',
    '## Release',
    '1. Run `make test`',
    '2. Tag it',
    '',
    '| Service | Port |',
    '|---|---|',
    '| api | 8080 |',
    '| web | 3000 |',
  ];
  expect(notesInMarkdown(markdown.join('\n'))).toEqual([
    { line: 3, kind: 'fact', text: 'The shop runs on Postgres 16, in one region.' },
    { line: 7, kind: 'preference', text: 'Preferences: Short answers' },
    { line: 8, kind: 'preference', text: 'Preferences: Tabs also in YAML comments' },
    { line: 12, kind: 'procedure', text: 'Release: 1. Run `make test`; 2. Tag it' },
    { line: 17, kind: 'fact', text: 'Release: Service api, Port 8080' },
    { line: 18, kind: 'fact', text: 'Release: Service web, Port 3000' },
  ]);
});

it('keeps the heading or the lead-in that turns a bullet into its opposite', () => {
  expect(
    textsOf('# Git', '## Never', '- Commit to main', '## Reviews', 'Do not:', '- Merge alone', '- Skip CI'),
  ).toEqual(['Git: Never: Commit to main', 'Git: Reviews: Do not: Merge alone', 'Git: Reviews: Do not: Skip CI']);
});

it('keeps code and reasons with the sentence that they belong to', () => {
  const code = ['Build with:', '', '```sh', '# once', 'make **/*.o', '```'];
  expect(textsOf(...code, '', 'Use the real database.', '', '**Why:** a mock hid a bug.')).toEqual([
    'Build with: `# once` `make **/*.o`',
    'Use the real database. Why: a mock hid a bug.',
  ]);
  expect(textsOf('Lint `src/**/a/**` and lib/**/b/** too.')).toEqual(['Lint `src/**/a/**` and lib/**/b/** too.']);
});

it('reads front matter for the kind, and makes no note of it, a comment, an image or an include', () => {
  const front = ['---', 'name: tone', 'type: feedback', '---'];
  const rest = [
    '<!-- edit with care -->',
    '',
    '![logo](a.png)',
    '',
    '@docs/more.md',
    '- [Tone](#tone)',
    '',
    '---',
    '',
    'No emoji.',
  ];
  expect(notesInMarkdown([...front, ...rest].join('\n'))).toEqual([
    { line: 14, kind: 'preference', text: 'No emoji.' },
  ]);
});

it('cuts a long paragraph into whole notes, and loses none of it', () => {
  const word = fc.constantFrom('jam', 'lid.', '梅干し。', '🍊'.repeat(700), 'x'.repeat(2500));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 30 }), (words) => {
      const texts = textsOf('## Jars', `Start ${words.join(' ')}`);
      expect(texts.every((text) => text.length <= MAX_NOTE_CHARACTERS && text.isWellFormed())).toBe(true);
      expect(texts.join('').replace(/Jars:| /g, '')).toBe(`Start${words.join('')}`);
    }),
    { seed: 6, numRuns: 50 },
  );
});

it('takes a bold label, a summary and a sentence about the list for headings too', () => {
  const bullet = ['', '- Push to main', ''];
  expect(textsOf('## Git', '**Never do these**', ...bullet, '**Always**', '- Rebase')).toEqual([
    'Git: Never do these: Push to main',
    'Git: Always: Rebase',
  ]);
  expect(textsOf('Avoid the following.', ...bullet)).toEqual(['Avoid the following: Push to main']);
  expect(textsOf('Forbidden', ...bullet)).toEqual(['Forbidden: Push to main']);
  expect(textsOf('<details><summary><b>Deprecated</b></summary>', ...bullet, '</details>', '', 'Use forks.')).toEqual([
    'Deprecated: Push to main',
    'Use forks.',
  ]);
  expect(textsOf('**Never skip CI.**', '', 'We use git.', ...bullet)).toEqual([
    'Never skip CI.',
    'We use git.',
    'Push to main',
  ]);
});

it('keeps a numbered list whole across code that is not indented', () => {
  expect(textsOf('1. Bump it:', '```', 'npm version minor', '```', '2. Tag it', '3. Push')).toEqual([
    '1. Bump it: `npm version minor` 2. Tag it; 3. Push',
  ]);
});
