// Bundles Claude Code's hooks into one file, which Node loads several times sooner than their modules.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const OUTPUT = `${ROOT}dist/bin/somni-hook.bundle.cjs`;

/** Few checks need these, so each is loaded when one of its exports is first read. */
const LATE = [
  '@secretlint/secretlint-rule-preset-recommend',
  'chrono-node/en',
  'libphonenumber-js',
  'node:child_process',
  're2js',
];
const LATE_REQUIRE = `require = ((load) => (name) =>
  ${JSON.stringify(LATE)}.includes(name) ? new Proxy({}, { get: (_, key) => load(name)[key] }) : load(name))(require);`;

/**
 * The core declares its schemas beside its code, and to build them takes as long as to start Node. A hook uses none, so
 * here they can be declared, and any real use of one throws.
 */
const UNBUILT_SCHEMAS = `
const refuse = () => { throw new Error('The bundle of the hooks holds no schemas.'); };
const unusable = new Proxy(refuse, { get: refuse });
export const z = new Proxy(() => {}, {
  apply: () => z,
  get: (_, key) => (/parse|^options$/i.test(String(key)) ? unusable : z),
});`;

const withoutZod = {
  name: 'without-zod',
  setup(bundler) {
    bundler.onResolve({ filter: /^zod$/ }, () => ({ path: 'zod', namespace: 'unbuilt' }));
    bundler.onLoad({ filter: /^/, namespace: 'unbuilt' }, () => ({ contents: UNBUILT_SCHEMAS }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: ROOT,
  entryPoints: ['lib/cli/claude-code/hook.ts'],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  external: ['libsql', ...LATE],
  banner: { js: `'use strict';${LATE_REQUIRE}` },
  plugins: [withoutZod],
  write: false,
  logLevel: 'warning',
});

// Renamed into place, since a session may run a hook during a build.
const draft = `${OUTPUT}.${process.pid}.draft`;
await mkdir(dirname(OUTPUT), { recursive: true });
await writeFile(draft, outputFiles[0].contents);
await rename(draft, OUTPUT);
