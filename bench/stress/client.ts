import type { Reply, Server } from '../harness/server.js';
import { AREAS, serviceName, TOOLS } from '../large/content.js';
import { Dice } from '../large/dice.js';
import type { Log } from '../large/sessions.js';
import { type Logs, SPACE, USERS } from './logs.js';

const MIX = { inject: 40, check: 35, log: 10, list: 6, digest: 4, scratchpad: 4, note: 1 };

export interface Tenant {
  readonly key: string;
  readonly logs: Logs;
  readonly acknowledged: Log[];
}

/** Sends what an agent and its reviewer would, in a seeded order. */
export class Client {
  private readonly dice: Dice;

  constructor(
    private readonly server: Server,
    private readonly tenant: Tenant,
    seed: number,
  ) {
    this.dice = new Dice(seed);
  }

  /** From half to one and a half times the mean. */
  pauseMs(mean: number): number {
    return mean / 2 + this.dice.below(mean);
  }

  async request(): Promise<Reply> {
    const { dice, server, tenant } = this;
    const send = (method: string, path: string, body?: object): Promise<Reply> =>
      server.send(method, path, body, tenant.key);
    const scope = { space: SPACE, user: dice.pick(USERS) };
    const [service, area] = [serviceName(dice), dice.pick(AREAS)];
    switch (dice.weighted(MIX)) {
      case 'inject':
        return send('POST', '/v1/inject', { ...scope, task: `Report on ${area} for ${service}.` });
      case 'check':
        return send('POST', '/v1/check', {
          ...scope,
          tool: dice.pick(TOOLS),
          input: { query: `SELECT 1 FROM ${area}` },
        });
      case 'list':
        return send('GET', `/v1/notes?space=${SPACE}&limit=20`);
      case 'digest':
        return send('GET', `/v1/digest?${new URLSearchParams(scope)}`);
      case 'scratchpad':
        return send('PUT', `/v1/scratchpads/${area}`, { ...scope, goal: `Look into ${service}.` });
      case 'note':
        return send('POST', '/v1/notes', { ...scope, text: `${service} serves ${area}.` });
      case 'log': {
        const logs = tenant.logs.take(1);
        const reply = await send('POST', '/v1/logs', logs);
        if (reply.status === 202) tenant.acknowledged.push(...logs);
        return reply;
      }
    }
  }
}
