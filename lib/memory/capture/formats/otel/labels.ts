import { isDefined, unique } from '../../../collections.js';
import { namesIn, personOf } from '../names.js';
import { idIn, jsonIn } from '../values.js';
import type { RawSpan } from './containers.js';

/** Where a span belongs. */
export interface Labels {
  readonly space?: string;
  readonly user?: string;
  readonly session?: string;
  /** What may be the user. It counts only in a trace that names none, where it is safer than nobody. */
  readonly alias?: string;
}

interface Labelled {
  readonly id: string;
  readonly parent?: string;
  readonly labels: Labels;
}

const LABELS = ['space', 'user', 'session'] as const;
const DEEPEST_TRACE = 1000;
const ALIASES = ['gen_ai.request.user', 'llm.user', 'user.email', 'user.name', 'user_id', 'userId'];
/** Metadata that is flattened to one attribute a field. */
const METADATA =
  /^(?:metadata|(?:ai\.telemetry|langsmith|langfuse\.trace)\.metadata|traceloop\.association\.properties)\.([^.]+)$/;

const NAMES: Record<(typeof LABELS)[number], readonly string[]> = {
  space: ['somni.space', 'ai.telemetry.metadata.somni.space'],
  user: [
    'user.id',
    'enduser.id',
    'enduser.pseudo.id',
    'gen_ai.user.id',
    'langfuse.user.id',
    'traceloop.association.properties.user_id',
    'ai.telemetry.metadata.userId',
  ],
  session: [
    'gen_ai.conversation.id',
    'session.id',
    'gen_ai.session.id',
    'langfuse.session.id',
    'traceloop.association.properties.session_id',
    'ai.telemetry.metadata.sessionId',
  ],
};

export function labelsOf({ attributes, resource }: RawSpan): Labels {
  const [space, user, session] = LABELS.map((label) =>
    [attributes, resource].flatMap((source) => NAMES[label].flatMap((name) => idIn(source.get(name)) ?? [])).at(0),
  );
  // OpenInference passes on a run's metadata, with LangGraph's thread and whatever the caller added.
  const flattened = [...attributes].flatMap(([name, value]) => {
    const field = METADATA.exec(name)?.[1];
    return field ? [[field, value]] : [];
  });
  const inMetadata = namesIn({ metadata: attributes.get('metadata') }, { metadata: Object.fromEntries(flattened) });
  const aliases = [
    personOf(inMetadata),
    namesIn(jsonIn(attributes.get('llm.invocation_parameters'))).user,
    ...ALIASES.map((name) => idIn(attributes.get(name))),
  ];
  const alias = aliases.find(isDefined);
  return {
    space: space ?? inMetadata.space,
    user: user ?? inMetadata.user,
    session: session ?? inMetadata.session,
    ...(alias && { alias }),
  };
}

export function isLabelled({ labels }: Labelled): boolean {
  return Object.values(labels).some(isDefined);
}

/** Gives a span's ancestors, nearest first, as far as the trace holds them. */
export function ancestry<Item extends Labelled>(trace: readonly Item[]): (span: Item) => Item[] {
  const byId = new Map(trace.map((span) => [span.id, span]));
  return (span) => {
    const ancestors = new Set<Item>();
    let next = byId.get(span.parent ?? '');
    for (; next && !ancestors.has(next) && ancestors.size < DEEPEST_TRACE; next = byId.get(next.parent ?? '')) {
      ancestors.add(next);
    }
    return [...ancestors];
  };
}

/**
 * Gives a span's own labels, else its nearest ancestor's, else the trace's.
 * Gives nothing where that leaves a choice of users or of spaces, as a guess could show one's words to another.
 */
export function labelling(trace: readonly Labelled[]): (span: Labelled) => Labels | undefined {
  const ancestorsOf = ancestry(trace);
  const counted = ['space', trace.some(({ labels }) => labels.user) ? 'user' : 'alias', 'session'] as const;
  const named = counted.map((label) => unique(trace.flatMap(({ labels }) => labels[label] ?? [])));
  return (span) => {
    const lineage = [span, ...ancestorsOf(span)];
    const [spaces = [], users = [], sessions = []] = counted.map((label, n) => {
      const nearest = lineage.find(({ labels }) => labels[label] !== undefined)?.labels[label];
      return nearest === undefined ? named[n] : [nearest];
    });
    if (spaces.length > 1 || users.length > 1) return undefined;
    return { space: spaces[0], user: users[0], session: sessions.length === 1 ? sessions[0] : undefined };
  };
}
