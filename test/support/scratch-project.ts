import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { inProject } from './run-cli.js';
import { tempFolder } from './temp-folder.js';

/** A user's project with the built `somni-client`. `packages` maps a name there to one in our node_modules. */
export function scratchProject(packages: Record<string, string> = {}) {
  const folder = tempFolder();
  const installed = (name) => join(folder, 'node_modules', name);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  cpSync(inProject('dist/somni-client'), installed('somni-client'), { recursive: true });
  symlinkSync(inProject(''), installed('somni'), 'junction');
  for (const [name, ours] of Object.entries(packages)) {
    mkdirSync(dirname(installed(name)), { recursive: true });
    symlinkSync(inProject(`node_modules/${ours}`), installed(name), 'junction');
  }
  /** Runs a file of the project, with no setting but `env`. It rejects on a failure. */
  const run = (file, { env = {}, node = process.execPath, args = [] } = {}) =>
    promisify(execFile)(node, [file, ...args], { cwd: folder, env: { HOME: folder, ...env } });
  const runCode = (code, options = {}) => {
    writeFileSync(join(folder, 'main.js'), code);
    return run('main.js', options);
  };
  const runExample = (name, options = {}) => {
    cpSync(inProject(`dist/examples/${name}.js`), join(folder, `${name}.js`));
    return run(`${name}.js`, options);
  };
  return { folder, run, runCode, runExample };
}
