// Bundles each of lambdas/*.ts, with the AWS SDK, to dist/bundles/NAME/index.mjs.
// The `api` function also gets a copy of dist/console.
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUNDLES = resolve(ROOT, process.argv[2] ?? 'dist/bundles');
const CONSOLE = join(ROOT, 'dist/console');
const ONLY_FOR_ONE_MACHINE = /lib\/adapters\/local\/|libsql|onnx|usearch|\.node$/;

const names = (await readdir(join(ROOT, 'lambdas'))).map((file) => basename(file, '.ts'));
const { metafile, outputFiles } = await build({
  absWorkingDir: ROOT,
  entryPoints: names.map((name) => ({ in: `lambdas/${name}.ts`, out: `${name}/index` })),
  outdir: BUNDLES,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  mainFields: ['module', 'main'],
  // Names are kept, so that a stack in the log can be read without a source map.
  minifyWhitespace: true,
  minifySyntax: true,
  // The OpenSearch client is CommonJS, and requires Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  // Its signer falls back to the SDK's second version, which is never used.
  external: ['aws-sdk'],
  metafile: true,
  write: false,
  logLevel: 'warning',
});

const unwanted = Object.keys(metafile.inputs).filter((path) => ONLY_FOR_ONE_MACHINE.test(path));
if (unwanted.length > 0) throw new Error(`A function imports what only one machine needs: ${unwanted.join(', ')}`);

for (const { path, contents } of outputFiles) {
  // Renamed into place, so that a synth or a test that runs meanwhile never reads half a bundle.
  const draft = `${dirname(path)}.${process.pid}.draft`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}

// The files of an earlier build have other names, and would pile up.
await rm(join(BUNDLES, 'api/console'), { recursive: true, force: true });
if (existsSync(CONSOLE)) await cp(CONSOLE, join(BUNDLES, 'api/console'), { recursive: true });
else console.warn('The console is not built, so the `api` function goes without it. Run `npm run build`.');
