import type { LogEvent } from '../../log.js';
import type { Exchange, Span, SpanReport } from './span.js';
import type { Story } from './story.js';

export interface Setting extends SpanReport {
  ancestorsOf(span: Span): Span[];
  readonly tools: readonly Span[];
}

/** Tells a story what one session's spans of a trace hold, in the order that they began. */
export function narrate(story: Story, spans: readonly Span[], setting: Setting): void {
  const { ancestorsOf, leaveOut } = setting;
  const models = spans.filter(({ model }) => model);
  const questions = new Map<Span | undefined, string>();
  for (const span of spans) {
    const outer = ancestorsOf(span).findLast(({ agent }) => agent);
    const question = questions.get(outer);
    const reword = (event: LogEvent): LogEvent => {
      if (event.type !== 'user') return event;
      const isTemplate = question !== undefined && event.text.includes(question);
      return isTemplate || isDelegated(span, event.text, setting) ? { ...event, type: 'system' } : event;
    };
    if (span.model) story.tell(span, span.model, reword);
    if (!span.agent) continue;
    if (outer) leaveOut('inner step of an agent');
    else if (!hasModels(span, models, setting)) story.tell(span, span.agent, reword);
    else {
      // The models' spans tell it all, unless a template hid the user's own words in a longer prompt.
      const asked = userTexts([span.agent]).at(-1)?.trim();
      if (!asked || !isOnlyInTemplates(asked, models)) continue;
      questions.set(span, asked);
      story.tell(span, { input: [{ type: 'user', text: asked }], output: [] }, reword);
    }
  }
  for (const span of spans) {
    if (span.tool && !story.run(span, span.tool)) leaveOut('span without content');
  }
}

/** Also by time, as the spans between an agent and its models may not have been exported. */
function hasModels(agent: Span, models: readonly Span[], { ancestorsOf }: Setting): boolean {
  const isInside = (span: Span): boolean => startsWithin(span, agent) || ancestorsOf(span).includes(agent);
  return models.some((span) => span.model?.output.length && isInside(span));
}

function userTexts(exchanges: readonly (Exchange | undefined)[]): string[] {
  return exchanges.flatMap((each) => each?.input ?? []).flatMap((event) => (event.type === 'user' ? [event.text] : []));
}

function startsWithin({ start = 0 }: Span, outer: Span): boolean {
  return start >= (outer.start ?? 0) && start <= (outer.end ?? 0);
}

function isOnlyInTemplates(question: string, models: readonly Span[]): boolean {
  const texts = userTexts(models.map(({ model }) => model));
  return texts.some((text) => text.includes(question)) && texts.every((text) => text.trim() !== question);
}

/** What a tool tells a model or a subagent is not the user's word. Not every framework nests the one in the other. */
function isDelegated(span: Span, text: string, { ancestorsOf, tools }: Setting): boolean {
  if (ancestorsOf(span).some(({ tool }) => tool)) return true;
  const quoted = JSON.stringify(text);
  const isDuring = (tool: Span): boolean => (span.start ?? 0) > (tool.start ?? 0) && startsWithin(span, tool);
  return tools.some((tool) => isDuring(tool) && JSON.stringify(tool.tool?.input ?? null).includes(quoted));
}
