// The entry of the process in which a server dreams. See background.ts for the other end.
import { getPriority, setPriority } from 'node:os';
import { scheduleDreams } from '../memory/dream/schedule.js';
import { embedMissing } from '../memory/inject/embed-missing.js';
import { createMemory } from '../memory/memory.js';
import { HOUR, SECOND } from '../memory/ports/clock.js';
import type { Logger } from '../memory/ports/logger.js';
import type { FromBackground, ToBackground } from './background.js';
import { createCatchUp } from './catch-up.js';
import type { Config } from './config.js';
import { type Dreamer, startDreamer } from './dreamer.js';
import { keepHeapSmall } from './heap.js';
import { openLocalPorts } from './local-ports.js';

const NICENESS = 10;

const forward =
  (level: keyof Logger): Logger['info'] =>
  (message, fields) => {
    if (process.connected) process.send?.({ level, message, fields } satisfies FromBackground);
  };

function start(config: Config): Dreamer {
  const local = openLocalPorts(config, { info: forward('info'), warn: forward('warn'), error: forward('error') });
  const memory = createMemory(local.ports);
  const catchUp = createCatchUp(memory);
  let purgedAt = 0;
  const dreamer = startDreamer(memory, catchUp, async (signal) => {
    await catchUp();
    const scheduled = await scheduleDreams(memory, config.quietSeconds * SECOND);
    for (const { id } of scheduled)
      memory.logger.info('A space has gone quiet or has something to forget, so it will dream.', { dream: id });
    const { embedded, complete } = await embedMissing(memory, { forMs: SECOND, signal });
    if (scheduled.length > 0 || (embedded > 0 && !complete)) dreamer.wake();
    if (Date.now() - purgedAt < HOUR) return;
    purgedAt = Date.now();
    local.purgeExpired();
  });
  return { wake: dreamer.wake, stop: () => dreamer.stop().then(local.close) };
}

let dreamer: Dreamer | undefined;
process.on('message', (message: ToBackground) => {
  if (message === 'wake') dreamer?.wake();
  else dreamer = start(message);
});
// The channel closes when the server stops, and also when it is killed.
process.on('disconnect', async () => {
  await dreamer?.stop();
  process.exit(0);
});
// Ctrl-C and systemd signal both processes. The server then disconnects, which stops this one in good order.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
// Only root may raise a priority, and the server's may be lower already.
setPriority(Math.max(NICENESS, getPriority()));
keepHeapSmall();
