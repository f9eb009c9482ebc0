import { millisecondsOf } from '../harness/figures.js';
import type { Server } from '../harness/server.js';
import { SPACE } from './bulk.js';

/** Asks a server for contexts of the default size, and counts the degraded ones. */
export class Injector {
  degraded = 0;

  constructor(private readonly server: Server) {}

  async context(task: string): Promise<string> {
    const answer = await this.server.call<{ context: string; degraded: boolean }>('POST', '/v1/inject', {
      space: SPACE,
      task,
    });
    if (answer.degraded) this.degraded++;
    return answer.context;
  }

  time(task: string): Promise<number> {
    return millisecondsOf(() => this.context(task));
  }
}
