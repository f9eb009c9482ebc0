import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cached, run } from './llama-cache.js';
import { pythonWith } from './python.js';

const GGUF_VERSION = '0.19.0';
const CONVERTER = fileURLToPath(new URL('llama-convert.py', import.meta.url));

/** A Llama-architecture model on Hugging Face, with bfloat16 safetensors and a byte-level tokenizer. */
export interface HubModel {
  readonly repository: string;
  /** llama.cpp's name for the way that its tokenizer splits text. */
  readonly preTokenizer: string;
  readonly quantization: string;
}

export function nameOf({ repository, quantization }: HubModel): string {
  return `${repository.split('/').at(-1)}-${quantization}`;
}

/** The model's GGUF file, which is downloaded, converted and quantized on first use. */
export async function weightsOf(model: HubModel, llama: string): Promise<string> {
  const { repository, preTokenizer, quantization } = model;
  const folder = await cached([...repository.split('/'), preTokenizer, quantization].join('--'), async (into) => {
    const python = await pythonWith('gguf', GGUF_VERSION, [`gguf==${GGUF_VERSION}`, 'huggingface_hub']);
    await run(into, python, [CONVERTER, repository, preTokenizer, 'download', 'unquantized.gguf']);
    await run(into, join(llama, 'bin/llama-quantize'), ['unquantized.gguf', 'model.gguf', quantization]);
    for (const name of ['download', 'unquantized.gguf']) await rm(join(into, name), { recursive: true });
  });
  return join(folder, 'model.gguf');
}
