import { inProject } from '../support/run-cli.js';

/** With no `skipLibCheck`, so that a declaration which imports a missing package is a fault. */
const STRICT = ['--strict', '--module', 'nodenext', '--target', 'es2023'];

/** Copies TypeScript files into a user's project, and compiles them against what is installed there. */
export function compile(project, files, options = []) {
  for (const file of files) project.copy(file);
  const names = files.map((file) => file.split('/').at(-1));
  return project.ok([inProject('node_modules/.bin/tsc'), ...STRICT, ...options, ...names]);
}
