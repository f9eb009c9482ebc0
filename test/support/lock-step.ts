import { setImmediate as nextTurn } from 'node:timers/promises';

/** Enough turns of the event loop for all work that waits on no port to reach its next call. */
const TURNS_A_TRIP = 20;
const REMOTE = {
  table: ['get', 'query', 'transact'],
  index: ['byTerms', 'readByTerms', 'byVector', 'get', 'lackingVectors'],
  embedder: ['embed'],
};

/** Holds each call to storage or the embedder until all that can go with it are made, and lists the round trips. */
export function inLockStep(ports) {
  let trips: string[][] = [];
  let departure: Promise<void> | undefined;
  const leave = async () => {
    trips.push([]);
    for (let turn = 0; turn < TURNS_A_TRIP; turn++) await nextTurn();
    departure = undefined;
  };
  const held = (name) =>
    new Proxy(ports[name], {
      get(port, method: string) {
        if (!REMOTE[name].includes(method)) return port[method]?.bind?.(port) ?? port[method];
        return async (...args) => {
          // No adapter sends a request for nothing.
          if (name === 'table' && args[0].length === 0) return port[method](...args);
          departure ??= leave();
          trips.at(-1).push(`${name}.${method}`);
          await departure;
          return port[method](...args);
        };
      },
    });
  const remote = Object.keys(REMOTE).filter((name) => ports[name]);
  return {
    ports: { ...ports, ...Object.fromEntries(remote.map((name) => [name, held(name)])) },
    async tripsOf(work: () => Promise<unknown>): Promise<string[][]> {
      trips = [];
      await work();
      return trips;
    },
  };
}
