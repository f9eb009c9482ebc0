import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fastKernels, installLlama } from './llama-install.js';
import { type HubModel, nameOf, weightsOf } from './llama-weights.js';
import { whenHealthy } from './server-process.js';
import { freePort, type Service } from './service.js';

const WINDOW_TOKENS = 8192;
/** Each keeps its last prompt cached, so that an agent and its dreams do not evict each other's. */
const SLOTS = 2;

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
  const url = `http://127.0.0.1:${port}/v1`;
  const stop = await whenHealthy('llama.cpp', server, `${url}/health`);
  return {
    url,
    env: { SOMNI_MODEL: `openai:${nameOf(model)}`, SOMNI_MODEL_URL: url, SOMNI_MODEL_WINDOW: String(WINDOW_TOKENS) },
    stop,
  };
}
