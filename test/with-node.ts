// Runs a command with another Node first on the path.
// Usage: tsx test/with-node.ts MAJOR COMMAND [ARGUMENT…]
import { spawnSync } from 'node:child_process';
import { delimiter, dirname } from 'node:path';
import { nodeOf } from './services/node.js';

const [major, command, ...args] = process.argv.slice(2);
const env = { ...process.env, PATH: dirname(await nodeOf(Number(major))) + delimiter + process.env.PATH };
spawnSync('node', ['--version'], { env, stdio: 'inherit' });
process.exitCode = spawnSync(command, args, { env, stdio: 'inherit' }).status ?? 1;
