// Runs a command with the local model as its SOMNI_MODEL, and then stops the model.
// Usage: npx tsx test/services/llama-run.ts COMMAND...
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startLlama } from './llama.js';

const [program, ...args] = process.argv.slice(2);
if (!program) throw new Error('Name a command to run, such as: npm run bench:learning');
const llama = await startLlama();
// Otherwise a signal would end this process at once, and leave the server running.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
try {
  const [code] = await once(spawn(program, args, { env: { ...process.env, ...llama.env }, stdio: 'inherit' }), 'exit');
  process.exitCode = code ?? 1;
} finally {
  await llama.stop();
}
