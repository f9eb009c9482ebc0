import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { API, SymbolFlags } from 'typescript/sync';
import { inProject } from '../../support/run-cli.js';
import { ALWAYS, Surface } from '../surface.js';
import { typeReader } from './typescript-types.js';

/** Each manifest, and the folder that its paths lead into. The client comes first, as `somni` exports it again. */
const PACKAGES = { 'dist/somni-client/package.json': 'lib/client', 'package.json': '.' };

/** What a user may import, with its source file. */
function entryPoints(): [specifier: string, file: string][] {
  return Object.entries(PACKAGES).flatMap(([manifest, folder]) => {
    const { name, exports } = JSON.parse(readFileSync(inProject(manifest), 'utf8'));
    return Object.entries(exports)
      .filter(([, { types }]) => types)
      .map(([path, { types }]) => [
        posix.join(name, path),
        inProject(posix.join(folder, types.replace('dist/', '').replace('.d.ts', '.ts'))),
      ]);
  });
}

export function typescriptSurface(entries = entryPoints(), ownFolder = inProject('lib')): Surface {
  const api = new API({ cwd: inProject('.') });
  try {
    const { options } = api.parseConfigFile(inProject('tsconfig.json'));
    const files = entries.map(([, file]) => file);
    const { checker } = api.createProgram(files, options).getProject();
    const surface = new Surface();
    const exported = new Map();
    for (const [specifier, file] of entries) {
      for (const alias of checker.getExportsOfModule(checker.getSymbolOfSourceFile(file))) {
        const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
        const name = `${specifier} ${alias.name}`;
        surface.add(name, symbol.flags & SymbolFlags.Value && !isTypeOnly(alias) && 'value');
        if (!exported.has(symbol)) exported.set(symbol, name);
      }
    }
    const readExport = typeReader({ checker, surface, exported, ownFolder });
    // Values come first, as their parameters show which types are inputs.
    const values = [...exported.keys()].filter(({ flags }) => flags & SymbolFlags.Value);
    for (const symbol of values) readExport(symbol, ALWAYS);
    for (const symbol of exported.keys()) readExport(symbol);
    return surface;
  } finally {
    api.close();
  }
}

function isTypeOnly({ declarations: [declaration] }): boolean {
  const node = declaration.resolve();
  return Boolean(node.isTypeOnly || node.parent?.parent?.isTypeOnly);
}
