import { type Command, InvalidArgumentError } from 'commander';
import { pathOf } from '../../client/http.js';
import type { Scratchpad } from '../../memory/inject/scratchpad.js';
import { withSomni } from '../connect.js';
import {
  action,
  type CommonOptions,
  EVERY_SPACE,
  notEmpty,
  ONE_SPACE,
  repeated,
  wholeNumber,
  withCommonOptions,
} from '../options.js';
import { everySpace, hintAtSpaces, oneSpace } from '../spaces.js';
import { print, printJson, say } from '../terminal.js';
import { scratchpadInFull, scratchpadTable } from '../views/scratchpad.js';

const WHOSE = { space: ONE_SPACE, user: 'the user whose scratchpad it is' };

interface PutOptions extends CommonOptions {
  readonly goal?: string;
  readonly done?: string[];
  readonly next?: string[];
  readonly value?: Record<string, string>;
  readonly ttl?: number;
}

export function addScratchpad(program: Command): void {
  const scratchpad = asList(program.command('scratchpad').description('keep the state of an unfinished task'));
  asList(scratchpad.command('list').description('list scratchpads; the same as `somni scratchpad`'));
  const named = (name: string, description: string): Command =>
    scratchpad.command(name).description(description).argument('<name>', "the scratchpad's name", notEmpty);
  const put = named('put', 'write a scratchpad, replacing all that it held')
    .option('--goal <text>', 'what the task is for')
    .option('--done <text>', 'a finished step; may be repeated', repeated)
    .option('--next <text>', 'a step that is left; may be repeated', repeated)
    .option('--value <name=text>', 'something that the work has found; may be repeated', namedValue)
    .option('--ttl <seconds>', 'how long to keep it (default: 7 days; at most 90)', wholeNumber(1))
    .action(action(putScratchpad));
  withCommonOptions(put, {
    ...WHOSE,
    examples: [
      'somni scratchpad put refund --goal "Refund order 4410" --done "Found it" --next "Ask the bank" --value cents=1250',
      'somni inject continue --scratchpad refund',
    ],
  });
  const show = named('show', 'print a scratchpad').alias('get').action(action(showScratchpad));
  withCommonOptions(show, { ...WHOSE, examples: ['somni scratchpad show refund'] });
  const remove = named('delete', 'delete a scratchpad').action(action(deleteScratchpad));
  withCommonOptions(remove, { ...WHOSE, examples: ['somni scratchpad delete refund'] });
}

function asList(command: Command): Command {
  return withCommonOptions(command.action(action(listScratchpads)), {
    space: EVERY_SPACE,
    user: "only this user's (default: every user's)",
    examples: ['somni scratchpad', 'somni scratchpad list --space shop --user u7'],
  });
}

function namedValue(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const split = pair.indexOf('=');
  if (split < 1) throw new InvalidArgumentError('Write it as NAME=TEXT.');
  return { ...earlier, [pair.slice(0, split)]: pair.slice(split + 1) };
}

function listScratchpads(options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const items: Scratchpad[] = [];
    for (const space of await everySpace(api, options.space)) {
      items.push(...(await api.list<Scratchpad>('/v1/scratchpads', { space, user: options.user })));
    }
    items.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    if (options.json) printJson({ items });
    else if (items.length > 0) print(scratchpadTable(items));
    if (items.length > 0) return;
    say('No scratchpads.');
    await hintAtSpaces(api, options.space);
  });
}

function putScratchpad(name: string, options: PutOptions): Promise<void> {
  return withSomni(options, 'create', async ({ api }) => {
    const { user, goal, done, next, value: values, ttl: ttlSeconds } = options;
    const body = { space: await oneSpace(api, options.space), user, goal, done, next, values, ttlSeconds };
    const stored = await api.put<Scratchpad>(pathOf('scratchpads', name), body);
    if (options.json) printJson(stored);
    else print(scratchpadInFull(stored));
  });
}

function showScratchpad(name: string, options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const scope = { space: await oneSpace(api, options.space), user: options.user };
    const scratchpad = await api.get<Scratchpad>(pathOf('scratchpads', name), scope);
    if (options.json) printJson(scratchpad);
    else print(scratchpadInFull(scratchpad));
  });
}

function deleteScratchpad(name: string, options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const scope = { space: await oneSpace(api, options.space), user: options.user };
    const deleted = await api.delete<Scratchpad>(pathOf('scratchpads', name), scope);
    if (options.json) printJson(deleted);
    else print([`Deleted the scratchpad ${deleted.name} of space ${deleted.space}.`]);
  });
}
