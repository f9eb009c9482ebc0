import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fastKernels, installLlama } from './llama-install.js';
import { type HubModel, nameOf, weightsOf } from './llama-weights.js';
import { freePort, type Service } from './service.js';

const WINDOW_TOKENS = 8192;
/** Each keeps its last prompt cached, so that an agent and its dreams do not evict each other's. */
const SLOTS = 2;
const START_PATIENCE_MS = 300_000;

const SMOL_LM: HubModel = {
  repository: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  preTokenizer: 'smollm',
  quantization: 'Q4_0',
};

export interface LlamaService extends Service {
  /** The settings that give Somni this model. */
  readonly env: Readonly<Record<'SOMNI_MODEL' | 'SOMNI_MODEL_URL' | 'SOMNI_MODEL_WINDOW', string>>;
}

/** A real model behind llama.cpp's OpenAI-compatible API, on loopback. The first call needs micromamba and Python 3. */
export async function startLlama(model: HubModel = SMOL_LM): Promise<LlamaService> {
  const llama = await installLlama();
  const weights = await weightsOf(model, llama);
  const kernels = await fastKernels(llama);
  const port = await freePort();
  const settings = {
    model: weights,
    alias: nameOf(model),
    host: '127.0.0.1',
    port,
    threads: availableParallelism(),
    parallel: SLOTS,
    'ctx-size': SLOTS * WINDOW_TOKENS,
    'cache-ram': 2048,
    timeout: 3600,
    poll: 0,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  // Threads that spin while they wait starve each other on a busy machine.
  const env = { OMP_WAIT_POLICY: 'PASSIVE', KMP_BLOCKTIME: '0', ...kernels };
  const server = spawn(join(llama, 'bin/llama-server'), flags, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let output = '';
  const record = (text: unknown): void => {
    output = `${output}${text}`.slice(-4000);
  };
  server.on('error', record).stderr.on('data', record);
  const closed = new Promise((resolve) => server.once('close', resolve));
  const kill = (): void => void server.kill('SIGKILL');
  process.once('exit', kill);
  const stop = async (): Promise<void> => {
    process.off('exit', kill);
    kill();
    await closed;
  };

  const url = `http://127.0.0.1:${port}/v1`;
  const deadline = Date.now() + START_PATIENCE_MS;
  while (!(await isReady(url))) {
    if (server.exitCode !== null || server.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`llama.cpp did not start. It said: ${output}`);
    }
    await sleep(250);
  }
  return {
    url,
    env: { SOMNI_MODEL: `openai:${nameOf(model)}`, SOMNI_MODEL_URL: url, SOMNI_MODEL_WINDOW: String(WINDOW_TOKENS) },
    stop,
  };
}

function isReady(url: string): Promise<boolean> {
  return fetch(`${url}/health`, { signal: AbortSignal.timeout(5000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}
