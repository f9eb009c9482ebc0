import type { Command } from 'commander';
import type { Caller } from '../../api/routes/keys.js';
import { pathOf } from '../../client/http.js';
import { ROLES } from '../../memory/govern/access.js';
import type { ApiKey } from '../../memory/govern/keys/key-store.js';
import type { IssuedKey } from '../../memory/govern/keys/keys.js';
import { withSomni } from '../connect.js';
import { durationSeconds, timeOption } from '../durations.js';
import { UsageError } from '../errors.js';
import { action, type CommonOptions, choiceOption, notEmpty, repeated, withCommonOptions } from '../options.js';
import { print, printJson, say } from '../terminal.js';
import { keyTable } from '../views/key.js';
import { fieldLines } from '../views/layout.js';
import { minuteOf } from '../views/words.js';

const NEVER = 'never';

interface KeyOptions extends Omit<CommonOptions, 'space'> {
  readonly tenant?: string;
  readonly role?: string;
  readonly name?: string;
  readonly space?: string[];
  readonly allSpaces?: boolean;
  readonly expires?: string;
  readonly grace?: number;
  readonly reason?: string;
}

export function addKeys(program: Command): void {
  const keys = program.command('keys').description('create, list, change, rotate and revoke API keys');
  const ofOne = (name: string, description: string): Command =>
    keys.command(name).description(description).argument('<id>', "the key's id", notEmpty);
  keys.action(action(listKeys));
  const create = keys
    .command('create')
    .description('create a key, and print its secret this once')
    .addOption(choiceOption('--role <role>', 'what it may do', ROLES).default('agent'))
    .action(action(createKey));
  const list = keys.command('list').description('list keys, without their secrets').action(action(listKeys));
  const change = ofOne('change', "change a key's role, name, spaces or expiry")
    .addOption(choiceOption('--role <role>', 'what it may do', ROLES))
    .option('--all-spaces', 'let it enter every space')
    .action(action(changeKey));
  const rotate = ofOne('rotate', 'give a key a new secret, and print it this once')
    .option('--grace <duration>', 'how long the old secret still works, such as 1h (at most 30d)', durationSeconds)
    .action(action(rotateKey));
  const revoke = ofOne('revoke', 'make a key stop working').action(action(revokeKey));
  const whoami = keys.command('whoami').description('say what your key or token may do').action(action(showCaller));
  for (const command of [create, change]) {
    command
      .option('--name <name>', 'a name to know it by')
      .option('--space <name>', 'tie it to this space; may be repeated', repeated);
  }
  for (const command of [create, change, rotate]) {
    command.option('--expires <when>', 'a duration such as 90d, a date or a time, or never', expiry);
  }
  for (const command of [create, change, rotate, revoke])
    command.option('--reason <text>', 'why, for the audit', notEmpty);
  for (const command of [keys, create, list, change, rotate, revoke]) {
    command.option('--tenant <name>', "the tenant (default: your key's)", notEmpty);
  }
  withCommonOptions(keys, { examples: ['somni keys', 'somni keys create --role agent --space shop'] });
  withCommonOptions(create, {
    user: 'tie it to this user',
    examples: [
      'KEY=$(somni keys create --space shop --name checkout-bot)',
      'somni keys create --role reviewer --expires 90d',
    ],
  });
  withCommonOptions(list, { examples: ['somni keys list --tenant acme'] });
  withCommonOptions(change, {
    examples: ['somni keys change KEY_ID --space shop --space wiki', 'somni keys change KEY_ID --expires now'],
  });
  withCommonOptions(rotate, { examples: ['KEY=$(somni keys rotate KEY_ID --grace 1h)'] });
  withCommonOptions(revoke, { examples: ['somni keys revoke KEY_ID --reason "Pasted in a ticket"'] });
  withCommonOptions(whoami, { examples: ['SOMNI_API_KEY=$TOKEN somni keys whoami'] });
}

function expiry(text: string): string {
  return text === NEVER ? NEVER : timeOption('ahead')(text);
}

function expiryOf({ expires }: KeyOptions): string | null | undefined {
  return expires === NEVER ? null : expires;
}

function createKey(options: KeyOptions): Promise<void> {
  const { data, role, name, tenant, space: spaces, user, reason } = options;
  return withSomni({ data }, 'create', async ({ api }) => {
    const body = { role, name, tenant, spaces, user, reason, expiresAt: expiryOf(options) ?? undefined };
    const key = await api.post<IssuedKey>('/v1/keys', body);
    printSecret(key, `Created the ${key.role} key ${key.id}.`, options);
  });
}

function printSecret(key: IssuedKey, news: string, { json }: KeyOptions): void {
  const life = key.expiresAt ? ` The key expires at ${minuteOf(key.expiresAt)} UTC.` : '';
  if (!json) say(`${news}${life} Its secret is shown only this once.`);
  if (json) printJson(key);
  else print([key.key]);
}

function listKeys({ data, json, tenant }: KeyOptions): Promise<void> {
  return withSomni({ data }, 'use', async ({ api }) => {
    const items = await api.list<ApiKey>('/v1/keys', { tenant });
    items.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
    if (json) return printJson({ items });
    if (items.length === 0) return say("No keys have been created. The server's own admin key is not listed.");
    print(keyTable(items));
  });
}

function changeKey(id: string, options: KeyOptions): Promise<void> {
  const { data, json, role, name, space, allSpaces, tenant, reason } = options;
  if (space && allSpaces) throw new UsageError('Give --space or --all-spaces, not both.');
  const change = { role, name, spaces: allSpaces ? null : space, expiresAt: expiryOf(options) };
  if (Object.values(change).every((value) => value === undefined)) {
    throw new UsageError('Say what to change: --role, --name, --space, --all-spaces or --expires.');
  }
  return withSomni({ data }, 'use', async ({ api }) => {
    const key = await api.patch<ApiKey>(pathOf('keys', id), { ...change, tenant, reason });
    if (json) printJson(key);
    else print(keyTable([key]));
  });
}

function rotateKey(id: string, options: KeyOptions): Promise<void> {
  const { data, grace: graceSeconds, tenant, reason } = options;
  return withSomni({ data }, 'use', async ({ api }) => {
    const body = { graceSeconds, expiresAt: expiryOf(options), tenant, reason };
    const key = await api.post<IssuedKey>(`${pathOf('keys', id)}/rotate`, body);
    const old = key.graceEndsAt ? `works until ${minuteOf(key.graceEndsAt)} UTC` : 'has stopped';
    printSecret(key, `Rotated the ${key.role} key ${key.id}; the old secret ${old}.`, options);
  });
}

function revokeKey(id: string, { data, json, tenant, reason }: KeyOptions): Promise<void> {
  return withSomni({ data }, 'use', async ({ api }) => {
    const key = await api.delete<ApiKey>(pathOf('keys', id), { tenant, reason });
    if (json) printJson(key);
    else print([`Revoked the ${key.role} key ${key.id}.`]);
  });
}

function showCaller({ data, json }: KeyOptions): Promise<void> {
  return withSomni({ data }, 'use', async ({ api }) => {
    const caller = await api.get<Caller>('/v1/me');
    const { author, tenant, role, spaces = ['(all)'], user } = caller;
    if (json) printJson(caller);
    else print(fieldLines({ author, tenant, role, spaces: spaces.join(', '), user }));
  });
}
