import { sessionPartition } from '../../capture/session-store.js';
import { type Use, useKey, useList } from '../../inject/use-store.js';
import { sessionKey, spaceKey } from '../../scope.js';
import { readPointers } from '../../storage/pointer-list.js';
import { deleteKeys } from '../../storage/rows.js';
import { PAGE, type Step } from './step.js';
import { covers } from './target.js';

/** Records of injections and checks, also those of sessions that never sent a log. */
export const eraseUses: Step = async ({ memory: { table, uses }, target, count }, after) => {
  uses.drop((use) => use.tenant === target.tenant && use.space === target.space && covers(target, use));
  const pointers = await readPointers<string>(table, [useList(target)], {
    prefix: target.audience,
    after,
    limit: PAGE,
  });
  const rows = await table.get<Use>(pointers.map(({ value }) => useKey(target.tenant, value)));
  const erased = pointers.flatMap((pointer, n) => {
    const use = rows[n]?.value;
    return use && covers(target, use) ? { pointer, use } : [];
  });
  await count({ injections: erased.map(({ use }) => use.id) });
  await deleteKeys(
    table,
    erased.flatMap(({ use: { session, ...use } }) =>
      session === undefined
        ? []
        : { partition: sessionPartition(sessionKey({ ...use, session })), sort: `use#${use.at}#${use.id}` },
    ),
  );
  await deleteKeys(
    table,
    erased.flatMap(({ pointer, use }) => [useKey(use.tenant, use.id), pointer]),
  );
  return { next: pointers.length < PAGE ? undefined : pointers.at(-1)?.sort };
};

export const eraseScratchpads: Step = async ({ memory, target, count }) => {
  if (target.session) return {};
  const { items, next } = await memory.scratchpads.listed(target.audience ?? spaceKey(target), { limit: PAGE });
  await count({ scratchpads: items.map(({ user, name }) => JSON.stringify([user, name])) });
  for (const { user, name } of items) await memory.scratchpads.delete({ ...target, user }, name);
  return { next };
};
