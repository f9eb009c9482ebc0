import { checkSetup, type MemoryOptions, type SessionSource, sessionOf } from '../agents/options.js';
import { Run } from './run.js';
import type { AgentClass, AgentSettings, CallOptions } from './sdk.js';

export interface WithMemoryOptions extends MemoryOptions {
  /** Whether to log the earlier turns in `messages`. Turn it off if they hold examples or summaries. Default: true. */
  readonly logHistory?: boolean;
}

/** The arguments of one call of `generateText` or `streamText`, or of an agent's `generate` or `stream`. */
// biome-ignore lint/suspicious/noExplicitAny: the caller knows the type of its own call options and context
export type CallContext = Readonly<Record<string, any>>;

const WRAPPED = ['generateText', 'streamText', 'experimental_streamTextLowMemory', 'ToolLoopAgent'] as const;

/**
 * Gives memory to the AI SDK's `generateText`, `streamText` and `ToolLoopAgent`. Pass the whole module, or an object
 * with those that you use; they come back with their own types.
 *
 * @example
 * const { generateText } = withMemory(ai, somni.session({ id: chatId, user: userId }));
 */
export function withMemory<Sdk extends { readonly [Name in (typeof WRAPPED)[number]]?: unknown }>(
  sdk: Sdk,
  session: SessionSource<CallContext>,
  options: WithMemoryOptions = {},
): Sdk {
  const names = WRAPPED.filter((name) => typeof sdk?.[name] === 'function');
  if (names.length === 0) throw new TypeError("Expected the module 'ai', or a part of it, such as { streamText }.");
  checkSetup(session, options);
  const begin = (call: CallOptions): Run => new Run(sessionOf(session, call), options, call);
  const wrap = (name: (typeof WRAPPED)[number]): unknown =>
    name === 'ToolLoopAgent'
      ? agentWithMemory(sdk[name] as AgentClass, begin)
      : (call: CallOptions) => (sdk[name] as (call: CallOptions) => unknown)(begin(call).prepared(call));
  return { ...sdk, ...Object.fromEntries(names.map((name) => [name, wrap(name)])) };
}

/** One agent may serve many sessions at once, so each call goes to a copy that is tied to a run of its own. */
function agentWithMemory(Agent: AgentClass, begin: (call: CallOptions) => Run): AgentClass {
  return class ToolLoopAgent extends Agent {
    readonly #settings: AgentSettings;

    constructor(settings: AgentSettings) {
      super(settings);
      this.#settings = settings;
    }

    override generate(call: CallOptions): Promise<unknown> {
      return this.#run('generate', call);
    }

    override stream(call: CallOptions): Promise<unknown> {
      return this.#run('stream', call);
    }

    async #run(method: 'generate' | 'stream', call: CallOptions): Promise<unknown> {
      const run = begin(call);
      const agent = new Agent({
        ...this.#settings,
        prepareCall: (merged) => run.preparedBy(this.#settings.prepareCall?.bind(this.#settings), merged),
      });
      // An agent puts some of its call's callbacks in the place of those that `prepareCall` gives.
      return agent[method](run.observed(call));
    }
  };
}
