import { copyFile, rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { condaInstall } from './install.js';
import { cached, run } from './llama-cache.js';
import { pythonWith } from './python.js';

const BUILD = '9222';
/** Its copy of llama.cpp's source has the same ggml interface as BUILD. The two change together. */
const SOURCE_VERSION = '0.3.23';
const KERNELS = 'libggml-cpu.so.0';

/** The folder of a conda environment with llama.cpp, installed on first use. */
export async function installLlama(): Promise<string> {
  const folder = await cached(`build-${BUILD}`, (into) => condaInstall(into, `llama.cpp=${BUILD}=cpu*`));
  return join(folder, 'env');
}

/**
 * Variables that make llama.cpp use kernels compiled for this processor. conda-forge's for x86 use no AVX, and generate
 * several times slower. They stay in use where there is no CMake or C++ compiler.
 */
export async function fastKernels(llama: string): Promise<NodeJS.ProcessEnv> {
  if (process.platform !== 'linux' || process.arch !== 'x64') return {};
  try {
    const folder = await cached(`kernels-${SOURCE_VERSION}`, compileKernels);
    return { LD_PRELOAD: join(folder, KERNELS), LD_LIBRARY_PATH: join(llama, 'lib') };
  } catch (error) {
    console.warn(`The local model will be slow: ${(error as Error).message}`);
    return {};
  }
}

async function compileKernels(folder: string): Promise<void> {
  const python = await pythonWith('pip', 'any', ['pip']);
  const source = `llama_cpp_python-${SOURCE_VERSION}`;
  const sourceOnly = ['--no-deps', '--no-binary', 'llama-cpp-python'];
  const settings = [
    'BUILD_SHARED_LIBS=ON',
    'CMAKE_BUILD_TYPE=Release',
    'CMAKE_SKIP_RPATH=ON',
    'LLAMA_BUILD_COMMON=OFF',
  ];
  await run(folder, python, ['-m', 'pip', 'download', ...sourceOnly, `llama-cpp-python==${SOURCE_VERSION}`]);
  await run(folder, 'tar', ['xf', `${source}.tar.gz`]);
  await run(folder, 'cmake', ['-S', `${source}/vendor/llama.cpp`, '-B', 'build', ...settings.map((it) => `-D${it}`)]);
  await run(folder, 'cmake', ['--build', 'build', '--target', 'ggml-cpu', '--parallel', `${availableParallelism()}`]);
  await copyFile(join(folder, 'build/bin', KERNELS), join(folder, KERNELS));
  for (const name of [source, `${source}.tar.gz`, 'build']) await rm(join(folder, name), { recursive: true });
}
