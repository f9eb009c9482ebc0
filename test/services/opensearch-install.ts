import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { condaInstall, installedOnce, runnerThat } from './install.js';

const VERSION = '3.5.0';
const PLUGIN = `org.opensearch.plugin:opensearch-knn:${VERSION}.0:zip`;
const runIn = runnerThat('installs OpenSearch');

export interface Installation {
  readonly home: string;
  readonly javaHome: string;
}

/** OpenSearch with the k-NN plugin, installed on first use. Every user can read it. */
export async function installOpenSearch(): Promise<Installation> {
  return installationIn(await installedOnce('opensearch', VERSION, installInto));
}

function installationIn(folder: string): Installation {
  return { home: join(folder, 'env/libexec/opensearch'), javaHome: join(folder, 'env/lib/jvm') };
}

async function installInto(folder: string): Promise<void> {
  const { home, javaHome } = installationIn(folder);
  const run = (program: string, args: string[]): Promise<void> => runIn(folder, program, args);
  await run('mvn', ['--batch-mode', '--quiet', 'dependency:copy', `-Dartifact=${PLUGIN}`, '-DoutputDirectory=.']);
  await condaInstall(folder, `opensearch=${VERSION}`);
  await mkdir(join(home, 'plugins'), { recursive: true });
  const zip = pathToFileURL(join(folder, `opensearch-knn-${VERSION}.0.zip`)).href;
  await runIn(folder, join(home, 'bin/opensearch-plugin'), ['install', '--batch', zip], {
    OPENSEARCH_JAVA_HOME: javaHome,
  });
  await run('chmod', ['-R', 'a+rX', 'env']);
  await chmod(folder, 0o755);
}
