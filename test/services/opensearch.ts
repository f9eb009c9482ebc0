import { spawn } from 'node:child_process';
import { chownSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installOpenSearch } from './opensearch-install.js';
import { whenHealthy } from './server-process.js';
import { freePort, type Service } from './service.js';

const NOBODY = 65_534;

const JVM_OPTIONS = [
  '-Xms512m',
  '-Xmx512m',
  '-XX:+UseSerialGC',
  // The optimizing compiler costs a short run more than it saves.
  '-XX:TieredStopAtLevel=1',
  '-javaagent:agent/opensearch-agent.jar',
];
const LOGGING = [
  'appender.console.type = Console',
  'appender.console.name = console',
  'rootLogger.level = warn',
  'rootLogger.appenderRef.console.ref = console',
];

/** An empty single-node OpenSearch with k-NN, on loopback. It takes signed requests, and checks no signature. */
export async function startOpenSearch(): Promise<Service> {
  const { home, javaHome } = await installOpenSearch();
  // OpenSearch refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'somni-opensearch-'));
  configure(folder, port, user);

  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: javaHome,
    OPENSEARCH_PATH_CONF: join(folder, 'config'),
    OPENSEARCH_TMPDIR: join(folder, 'tmp'),
  };
  const server = spawn(join(home, 'bin/opensearch'), { cwd: home, env, stdio: ['ignore', 'pipe', 'pipe'], ...user });
  const url = `http://127.0.0.1:${port}`;
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const stop = await whenHealthy('OpenSearch', server, `${url}/_cluster/health?wait_for_status=green&timeout=1s`);
    return { url, stop: () => stop().then(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

function configure(folder: string, port: number, owner?: { uid: number; gid: number }): void {
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': 0,
    'path.data': join(folder, 'data'),
    'path.logs': join(folder, 'logs'),
    'cluster.routing.allocation.disk.threshold_enabled': false,
    // With a small heap, garbage that waits to be collected would trip it.
    'indices.breaker.total.use_real_memory': false,
    // What a t3.small domain takes.
    'http.max_content_length': '10mb',
  };
  const files = {
    'config/opensearch.yml': Object.entries(settings).map(([name, value]) => `${name}: ${JSON.stringify(value)}`),
    'config/jvm.options': [...JVM_OPTIONS, `-Djava.io.tmpdir=${join(folder, 'tmp')}`],
    'config/log4j2.properties': LOGGING,
  };
  const folders = ['config', 'data', 'logs', 'tmp'];
  for (const name of folders) mkdirSync(join(folder, name));
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(folder, name), `${lines.join('\n')}\n`);
  if (!owner) return;
  for (const name of ['.', ...folders, ...Object.keys(files)]) chownSync(join(folder, name), owner.uid, owner.gid);
}
