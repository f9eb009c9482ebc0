import type { Command } from 'commander';
import type { Graph } from '../../memory/notes/read-graph.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, ONE_SPACE, wholeNumber, withCommonOptions } from '../options.js';
import { unlessInterrupted } from '../process.js';
import { hintAtSpaces, oneSpace } from '../spaces.js';
import { type Line, print, printJson, say } from '../terminal.js';
import { paragraphs, table } from '../views/layout.js';
import { someOf } from '../views/words.js';

const IDS_SHOWN = 3;

interface GraphOptions extends CommonOptions {
  readonly limit?: number;
}

export function addGraph(program: Command): void {
  const command = program
    .command('graph')
    .description('print the entities that notes name, and their relations')
    .argument('[entity...]', 'only the notes that name this entity')
    .option('--limit <n>', 'at most this many entities, and relations (default: 100)', wholeNumber(1, 1000))
    .action(action(printGraph));
  withCommonOptions(command, {
    space: ONE_SPACE,
    user: "what this user sees (default: every user's notes)",
    examples: ['somni graph', 'somni graph Atlas --space shop'],
  });
}

function printGraph(words: string[], options: GraphOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api, local }) => {
    const entity = words.join(' ').trim() || undefined;
    if (entity) await unlessInterrupted(local?.ready());
    const space = await oneSpace(api, options.space);
    const graph = await api.get<Graph>('/v1/graph', { space, user: options.user, entity, limit: options.limit });
    if (options.json) printJson(graph);
    else print(graphLines(graph));
    if (graph.truncated) say('There is more. Name an entity, or raise --limit.');
    if (graph.entities.length > 0) return;
    say(`No note in "${space}" names ${entity ? 'that' : 'an'} entity.`);
    await hintAtSpaces(api, options.space);
  });
}

function graphLines({ entities, relations }: Graph): Line[] {
  const named = entities.map(({ name, notes }) => [name, someOf(notes, IDS_SHOWN)]);
  const linked = relations.map((link) => [link.subject, link.predicate, link.object, someOf(link.notes, IDS_SHOWN)]);
  return paragraphs([
    named.length > 0 ? table(['ENTITY', 'NOTES'], named) : [],
    linked.length > 0 ? table(['SUBJECT', 'RELATION', 'OBJECT', 'NOTES'], linked) : [],
  ]);
}
