import type { Command } from 'commander';
import { pathOf } from '../../client/http.js';
import { canonicalJson } from '../../memory/json.js';
import { withSomni } from '../connect.js';
import { action, type CommonOptions, notEmpty, ONE_SPACE, withCommonOptions } from '../options.js';
import { changeOf, policyFields, requireField, shownValue } from '../policy-values.js';
import { everySpace, hintAtSpaces, oneSpace } from '../spaces.js';
import { type Line, print, printJson, say, styled } from '../terminal.js';
import { commandLine } from '../views/words.js';

/** What is already stored was masked by the earlier values of these. */
const MASKING_FIELDS = ['keep', 'patterns', 'allow'];

type Values = Record<string, unknown>;

export function addPolicy(program: Command): void {
  const policy = program.command('policy').description("show or change a space's policy");
  policy.action(action((options: CommonOptions) => showPolicy([], options)));
  const show = policy
    .command('show')
    .description('show the policy, or some of its fields')
    .argument('[name...]', 'the fields (default: all)')
    .action(action(showPolicy));
  const set = policy
    .command('set')
    .description('change some fields, all together or not at all')
    .argument('<name=value...>', 'a field and its new value')
    .option('--reason <text>', 'why, for the audit', notEmpty)
    .action(action(setPolicy));
  withCommonOptions(policy, {
    space: ONE_SPACE,
    examples: ['somni policy --space shop', 'somni policy set minUsers=1'],
  });
  withCommonOptions(show, { space: ONE_SPACE, examples: ['somni policy show mode holdout'] });
  withCommonOptions(set, {
    space: ONE_SPACE,
    details: 'Write a list as a,b or as JSON; it replaces the whole list. Where a limit can be off, write null.',
    examples: [
      'somni policy set mode=auto holdout=0.1 --space shop --reason "The pilot went well"',
      'somni policy set keep=ip,email episodeDays=null',
      `somni policy set 'patterns=[{"name": "badge", "pattern": "EMP-[0-9]{6}"}]'`,
    ],
  });
}

function showPolicy(asked: readonly string[], options: CommonOptions): Promise<void> {
  return withSomni(options, 'use', async ({ api }) => {
    const space = await oneSpace(api, options.space);
    const [policy, fields] = await Promise.all([api.get<Values>(pathOf('spaces', space)), policyFields(api)]);
    for (const name of asked) requireField(fields, name);
    const shown = Object.entries(policy).filter(([name]) => asked.length === 0 || asked.includes(name));
    const linesOf = ([name, value]: [string, unknown]): Line[] => [
      `${name}=${shownValue(value)}`,
      styled('dim', `    ${fields[name]?.description ?? ''}`),
    ];
    if (options.json) printJson(Object.fromEntries(shown));
    else print([styled('bold', `Policy of space ${space}`), ...shown.flatMap(linesOf)]);
    await hintAtSpaces(api, options.space);
  });
}

function setPolicy(pairs: readonly string[], options: CommonOptions & { readonly reason?: string }): Promise<void> {
  return withSomni(options, 'create', async ({ api }) => {
    const change = changeOf(await policyFields(api), pairs);
    const space = await oneSpace(api, options.space);
    const path = pathOf('spaces', space);
    const before = await api.get<Values>(path);
    const after = await api.patch<Values>(path, { ...change, reason: options.reason });
    const hasMoved = (name: string): boolean => canonicalJson(before[name]) !== canonicalJson(after[name]);
    const lineOf = (name: string): Line => [
      `${name}=${shownValue(after[name])}`,
      styled('dim', hasMoved(name) ? `  (was ${shownValue(before[name])})` : '  (as it was)'),
    ];
    if (options.json) printJson(after);
    else print([styled('bold', `Policy of space ${space}`), ...Object.keys(change).map(lineOf)]);
    await hintAtSpaces(api, options.space);
    if (MASKING_FIELDS.some(hasMoved) && (await everySpace(api, undefined)).includes(space)) {
      say(
        `This holds for what arrives from now on. To mask what is stored: ${commandLine(['resanitize', '--space', space], options)}`,
      );
    }
  });
}
