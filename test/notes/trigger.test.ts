import { expect, test } from 'vitest';
import { fieldsOf } from '../../lib/memory/notes/call-input.js';
import { compileTrigger } from '../../lib/memory/notes/trigger-match.js';

const FROM_USERS = { after: ['from'], known: ['users'] };

test.each([
  [{ has: 'drop table' }, { q: 'DROP   TABLE x' }, { q: 'drop the table' }],
  [{ has: 'user' }, { q: 'from user;' }, { q: 'from user_roles, power-user' }],
  [{ has: 'rm -rf' }, 'sudo rm -rf /tmp/x', 'rm -r x'],
  [{ has: ['LIMIT', 'UNION'] }, 'a LIMIT 1 UNION b', '(a LIMIT 1) UNION b LIMIT 2'],
  [{ has: '; <word>' }, 'a; b', 'a;'],
  [{ has: '売上' }, '先月の売上高', '売り上げ'],
  [{ hasAny: ['prod', 'live db'] }, { a: { b: ['the live DB'] } }, { a: 'production' }],
  [{ has: 'delete', lacks: 'where' }, 'DELETE FROM t', 'DELETE FROM t WHERE id = 1'],
  [{ field: 'items[].id', equals: 7 }, { items: [{ id: 1 }, { id: 7 }] }, { id: 7, items: [{ id: '7' }] }],
  [{ field: 'query', has: 'x' }, 'select x', { other: 'select x' }],
  [{ runs: ['yarn'] }, 'cd app && yarn lint', 'cat yarn.lock; yarn.sh; npm i -g yarn'],
  [{ isAny: ['a.md'] }, { path: 'a.md' }, { path: 'docs/a.md' }],
  [{ field: 'to', has: 'x' }, { to: { name: 'x' } }, { total: 'x' }],
  [{ field: 'id', startsWith: 'tmp_' }, { id: 'TMP_1' }, { id: 'a_tmp_1' }],
  [{ field: 'currency', missing: true }, { currency: null }, { currency: '' }],
  [{ field: 'force', missing: false }, { force: false }, {}],
  [{ field: 'amount', above: 100 }, { amount: '100.5' }, { amount: 100 }],
  [{ field: 'amount', below: 1 }, { amount: 0 }, { amount: '' }],
  [{ unbalanced: true }, 'SELECT count(id FROM t', "SELECT count(id) FROM t WHERE a = ':-('"],
  [{ unbalanced: true }, 'f([1, 2)]', "echo (it's fine)"],
  [{ unknown: FROM_USERS }, 'SELECT 1 FROM people', 'SELECT people FROM Users'],
  [{ unknown: FROM_USERS }, 'SELECT 1 FROM `people`', "SELECT 'from people' FROM users"],
  [{ unknown: FROM_USERS }, 'SELECT 1 FROM recent', 'WITH recent AS (SELECT 1) SELECT 1 FROM recent'],
  [{ unknown: FROM_USERS }, 'SELECT 1 FROM unnest', 'SELECT 1 FROM unnest(tags), (SELECT 1 FROM main.users)'],
])('%j holds for %j, and not for %j', (condition, matching, other) => {
  const { before } = compileTrigger({ tool: 't', when: [condition] });
  expect([matching, other].map((input) => before({ fields: fieldsOf(input) }))).toEqual([true, false]);
});
