// Bundles Claude Code's hooks and their helpers. Node loads a bundle several times sooner than its modules.
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const HOOKS_FILE = `${ROOT}dist/bin/somni-hook.bundle`;
const HELPERS_FOLDER = `${ROOT}dist/bin/somni-helper`;

/** Few checks need these, so each is loaded when one of its exports is first read. */
const LATE = [
  '@secretlint/secretlint-rule-preset-recommend',
  'chrono-node/en',
  'libphonenumber-js',
  'node:child_process',
  'child_process',
  're2js',
];
const REQUIRE = `const require = (name) => {
  if (${JSON.stringify(LATE)}.includes(name)) return new Proxy({}, { get: (_, key) => load(name)[key] });
  try {
    return load(name);
  } catch {
    // Where packages are not hoisted, only libsql itself can find its native part.
    return load('node:module').createRequire(load.resolve('libsql'))(name);
  }
};`;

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

/** No module of Somni's does anything by being loaded, so one whose exports go unused is left out. */
const onlyWhatIsUsed = {
  name: 'only-what-is-used',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, importer, resolveDir }) =>
      importer.endsWith('.ts') ? { path: join(resolveDir, path.replace(/js$/, 'ts')), sideEffects: false } : undefined,
    );
  },
};

const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  write: false,
  logLevel: 'warning',
};

/** Renamed into place, since a session may run a hook during a build. */
async function put(path, contents) {
  const draft = `${ROOT}dist/hook.${process.pid}.draft`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}

async function bundleHooks() {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: ['lib/cli/claude-code/hook.ts'],
    format: 'cjs',
    external: LATE,
    banner: { js: `(function (load) { 'use strict'; const module = {}; ${REQUIRE}` },
    footer: { js: 'return module.exports; })' },
    plugins: [withoutZod, onlyWhatIsUsed],
  });
  const [{ text: source }] = outputFiles;
  // Every function is compiled now, not at its first call. The flag is put back, as the code is valid only under the same flags.
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  await put(HOOKS_FILE, [source, '\0', script.createCachedData()]);
}

/** The helpers are the whole of Somni, and a prompt waits for one to load. */
async function bundleHelpers() {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: ['lib/cli/claude-code/helper.ts'],
    outdir: HELPERS_FOLDER,
    format: 'esm',
    splitting: true,
    mainFields: ['module', 'main'],
    external: ['@aws-sdk/*', '@huggingface/tokenizers', 'libsql', 'onnxruntime-node', 'openai', 'undici', 'usearch'],
    banner: { js: "import { createRequire as __c } from 'node:module'; const require = __c(import.meta.url);" },
  });
  for (const { path, contents } of outputFiles) await put(path, contents);
  const present = outputFiles.map(({ path }) => basename(path));
  for (const name of await readdir(HELPERS_FOLDER)) {
    if (!present.includes(name)) await rm(join(HELPERS_FOLDER, name), { force: true });
  }
}

await bundleHelpers();
await bundleHooks();
