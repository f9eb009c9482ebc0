import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { once } from '../../../once.js';
import { type Detector, type Finding, findingAt } from '../detector.js';

/**
 * The rules that only match text and report the token's own range. The others read files (gcp), obey
 * `secretlint-disable` comments, or report a wider or shifted range; detectors beside this one cover those.
 */
const VENDORS = ['1password', 'anthropic', 'github', 'linear', 'npm', 'openai', 'sendgrid', 'shopify', 'slack'];
/** Each rule is run on one word at a time, so none of its patterns can backtrack far. */
const WORD_WITH_PREFIX =
  /(?:\b|(?<=\\[nrt]))(?:ops_|sk-|gh[pousr]_|github_pat_|lin_api_|npm_|SG\.|shp(?:pa|ca|at|ss)_|xox|xapp-)[\w.+/=-]{16,1400}/g;

interface Report {
  readonly range: readonly [number, number];
}

interface TextRule {
  create(
    context: { createTranslator(): () => undefined; report(report: Report): void },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

// Driven without @secretlint/core, which is asynchronous and keeps a performance mark for every call.
// Picked at first use, so that a hook loads the package only for a text that has the hint.
const textRules = once(
  () =>
    rules.filter(({ meta }) =>
      VENDORS.includes(meta.id.replace('@secretlint/secretlint-rule-', '')),
    ) as unknown as readonly TextRule[],
);

function find(text: string): Finding[] {
  const findings: Finding[] = [];
  let offset = 0;
  const context = {
    createTranslator: () => () => undefined,
    report({ range: [start, end] }: Report): void {
      findings.push(findingAt(offset + start, text.slice(offset + start, offset + end)));
    },
  };
  const scanners = textRules().map((rule) => rule.create(context, {}));
  for (const { 0: content, index } of text.matchAll(WORD_WITH_PREFIX)) {
    offset = index;
    for (const scanner of scanners) scanner.file({ content, filePath: 'text' });
  }
  return findings;
}

export const secretlint: Detector = { category: 'secret', hint: new RegExp(WORD_WITH_PREFIX.source), find };
