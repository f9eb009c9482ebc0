// Makes dist/somni-client, the folder that `npm pack` turns into the client's own package.
import { cp, readFile, writeFile } from 'node:fs/promises';

const inProject = (path) => new URL(`../${path}`, import.meta.url);
const { version, license } = JSON.parse(await readFile(inProject('package.json'), 'utf8'));
const entry = (folder) => ({ types: `${folder}/index.d.ts`, default: `${folder}/index.js` });
const peerDependencies = { '@strands-agents/sdk': '^1.19.0', ai: '^6.0.97 || ^7.0.0' };

const manifest = {
  name: 'somni-client',
  version,
  description: 'A client of Somni, long-term memory for AI agents, with no dependencies.',
  license,
  type: 'module',
  sideEffects: false,
  engines: { node: '>=20' },
  exports: {
    '.': entry('.'),
    './vercel-ai': entry('./vercel-ai'),
    './strands': entry('./strands'),
    './package.json': './package.json',
  },
  peerDependencies,
  peerDependenciesMeta: Object.fromEntries(Object.keys(peerDependencies).map((name) => [name, { optional: true }])),
};

await cp(inProject('dist/lib/client'), inProject('dist/somni-client'), { recursive: true });
await cp(inProject('LICENSE'), inProject('dist/somni-client/LICENSE'));
await cp(inProject('lib/client/README.md'), inProject('dist/somni-client/README.md'));
await writeFile(inProject('dist/somni-client/package.json'), `${JSON.stringify(manifest, undefined, 2)}\n`);
