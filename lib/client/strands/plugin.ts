import {
  AfterInvocationEvent,
  AfterModelCallEvent,
  BeforeInvocationEvent,
  BeforeModelCallEvent,
  BeforeToolsEvent,
  ExecuteToolStage,
  HookOrder,
  InvokeModelStage,
  MessageAddedEvent,
  ModelMessageEvent,
  type Plugin,
  ToolResultEvent,
} from '@strands-agents/sdk';
import { checkSetup, type MemoryOptions, type SessionSource } from '../agents/options.js';
import { AgentMemory, type InvocationContext } from './agent-memory.js';

/**
 * Gives memory to a Strands agent.
 *
 * @example
 * const agent = new Agent({ model, tools, plugins: [memoryPlugin(somni.session({ user: userId }))] });
 */
export function memoryPlugin(session: SessionSource<InvocationContext>, options: MemoryOptions = {}): Plugin {
  checkSetup(session, options);
  return {
    name: 'somni:memory',
    initAgent(agent) {
      const memory = new AgentMemory(session, options);
      agent.addHook(BeforeInvocationEvent, (event) => memory.begin(event));
      agent.addHook(MessageAddedEvent, (event) => memory.messageAdded(event));
      agent.addHook(BeforeModelCallEvent, () => memory.endInput());
      agent.addHook(BeforeToolsEvent, () => memory.endInput());
      agent.addHook(ModelMessageEvent, (event) => memory.modelAnswered(event));
      agent.addHook(AfterModelCallEvent, (event) => memory.modelCallEnded(event));
      agent.addHook(ToolResultEvent, (event) => memory.toolAnswered(event));
      // First, so that a hook of the user's can flush the log; and last, when it is known whether a hook resumes.
      agent.addHook(AfterInvocationEvent, () => memory.write(), { order: HookOrder.SDK_FIRST });
      agent.addHook(AfterInvocationEvent, (event) => memory.end(event), { order: HookOrder.SDK_LAST });
      agent.addMiddleware(InvokeModelStage.Input, (request) => memory.addTo(request));
      // Not a hook: that would also run for a call that waits for a person, and use up a warning that nobody saw.
      agent.addMiddleware(ExecuteToolStage, (context, next) => memory.guard(context, next));
    },
  };
}
