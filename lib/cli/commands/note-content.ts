import type { Command } from 'commander';
import { UsageError } from '../errors.js';
import { choiceOption, parseJson, repeated } from '../options.js';

/** What a note holds beside its text, for each command that writes one. */
export interface ContentOptions {
  readonly tag?: string[];
  readonly entity?: string[];
  readonly relation?: string[];
  readonly trigger?: string;
  readonly fix?: string;
  readonly action?: string;
}

export function withContentOptions(command: Command): Command {
  return command
    .option('--tag <tag>', 'a tag; may be repeated', repeated)
    .option('--entity <name>', 'a thing that it is about; may be repeated', repeated)
    .option('--relation <triple>', "'SUBJECT|PREDICATE|OBJECT'; may be repeated", repeated)
    .option('--trigger <json>', 'the calls that it warns of')
    .option('--fix <text>', 'what to do instead')
    .addOption(choiceOption('--action <action>', 'what its warning asks of the agent', ['advise', 'block']));
}

export function contentOf({ tag, entity, relation, trigger, fix, action }: ContentOptions): object {
  return {
    tags: tag,
    entities: entity,
    relations: relation?.map(relationOf),
    trigger: trigger === undefined ? undefined : parseJson(trigger, '--trigger'),
    fix,
    action,
  };
}

function relationOf(triple: string): object {
  const [subject, predicate, object, ...more] = triple.split('|');
  if (subject && predicate && object && more.length === 0) return { subject, predicate, object };
  throw new UsageError("--relation needs three parts: 'SUBJECT|PREDICATE|OBJECT'.");
}
