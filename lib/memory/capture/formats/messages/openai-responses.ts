import { type Fields, fieldsIn, keywordIn, listIn, textIn } from '../values.js';
import { outputText, textOfBlock } from './content.js';
import type { BlockReader, Reading } from './reading.js';

const callIdOf = (item: Fields): unknown => item.call_id ?? item.callId ?? item.id;
const failureOf = (item: Fields): true | undefined => keywordIn(item.status) === 'failed' || undefined;

const readNamedCall: BlockReader = (item, reading) => {
  reading.call(callIdOf(item), item.name, item.arguments ?? item.input);
};

const readOutput: BlockReader = (item, reading) => {
  const text = outputText(item.output ?? item.result ?? item.tools, reading.leaveOut);
  reading.result({ call: item.call_id ?? item.callId, text, error: failureOf(item) });
};

/** A built-in tool whose result is an item of its own. */
function builtIn(tool: string, inputOf: (item: Fields) => unknown): BlockReader {
  return (item, reading) => void reading.call(callIdOf(item), tool, inputOf(item));
}

/** A tool that OpenAI runs: one item holds the call and, once it has ended, the result. */
function hosted(tool: string, inputOf: (item: Fields) => unknown, outputOf: (item: Fields) => unknown): BlockReader {
  return (item, reading) => {
    const call = reading.call(item.id, tool, inputOf(item));
    if (!['completed', 'failed'].includes(keywordIn(item.status) ?? 'completed')) return;
    reading.result({ call, text: outputText(outputOf(item), reading.leaveOut), error: failureOf(item) });
  };
}

function readShellOutput(item: Fields, reading: Reading): void {
  if (!Array.isArray(item.output)) return void readOutput(item, reading, 'state');
  const commands = item.output.map(fieldsIn);
  const outcomes = commands.map(({ outcome }) => fieldsIn(outcome));
  const error = outcomes.some(({ type, exit_code }) => type === 'timeout' || Boolean(exit_code));
  const text = commands.flatMap(({ stdout, stderr }) => [stdout, stderr].filter(textIn)).join('\n');
  reading.result({ call: item.call_id, text, error });
}

/** A call that needed approval was logged when that was asked for. */
function readMcpCall(item: Fields, reading: Reading): void {
  const call = item.approval_request_id ?? reading.call(item.id, item.name, item.arguments);
  const output = item.error ?? item.output ?? undefined;
  const error = Boolean(item.error) || failureOf(item);
  if (output !== undefined || error) reading.result({ call, text: outputText(output, reading.leaveOut), error });
}

/** Also the block of that name in the Vercel AI SDK and in LangChain. */
function readReasoning(item: Fields, reading: Reading): void {
  const parts = listIn(item.content).length > 0 ? listIn(item.content) : listIn(item.summary);
  const texts = [...parts, item.text ?? item.reasoning].map(textOfBlock).filter(Boolean);
  for (const text of texts) reading.say('plan', text);
  if (texts.length === 0) reading.leaveOut('hidden reasoning block');
}

export const RESPONSES_ITEMS: Record<string, BlockReader> = {
  reasoning: readReasoning,
  function_call: readNamedCall,
  function_call_output: readOutput,
  function_call_result: readOutput,
  custom_tool_call: readNamedCall,
  custom_tool_call_output: readOutput,
  computer_call: builtIn('computer', (item) => item.action ?? { actions: item.actions ?? [] }),
  computer_call_output: readOutput,
  local_shell_call: builtIn('local_shell', (item) => item.action),
  local_shell_call_output: (item, reading, voice) => readOutput({ ...item, call_id: callIdOf(item) }, reading, voice),
  shell_call: builtIn('shell', (item) => item.action),
  shell_call_output: readShellOutput,
  apply_patch_call: builtIn('apply_patch', (item) => item.operation),
  apply_patch_call_output: readOutput,
  tool_search_call: builtIn('tool_search', (item) => item.arguments),
  tool_search_output: (item, reading) => {
    const text = outputText(item.tools, reading.leaveOut);
    reading.result({ call: item.call_id, tool: 'tool_search', text });
  },
  program: builtIn('program', (item) => ({ code: item.code ?? null })),
  program_output: readOutput,
  web_search_call: hosted(
    'web_search',
    (item) => Object.fromEntries(Object.entries(fieldsIn(item.action)).filter(([key]) => key !== 'sources')),
    (item) => item.results ?? fieldsIn(item.action).sources,
  ),
  file_search_call: hosted(
    'file_search',
    (item) => ({ queries: item.queries ?? [] }),
    (item) => item.results,
  ),
  code_interpreter_call: hosted(
    'code_interpreter',
    (item) => ({ code: item.code ?? null }),
    (item) =>
      listIn(item.outputs)
        .map(fieldsIn)
        .map(({ logs, ...rest }) => (logs === undefined ? rest : { type: 'text', text: logs })),
  ),
  image_generation_call: hosted(
    'image_generation',
    (item) => ({ prompt: item.revised_prompt ?? null }),
    (item) => (item.result ? { type: 'image', data: item.result } : undefined),
  ),
  mcp_call: readMcpCall,
  mcp_approval_request: readNamedCall,
  mcp_approval_response: (item, reading) => {
    if (item.approve !== false) return;
    reading.result({ call: item.approval_request_id, text: outputText(item.reason, reading.leaveOut), blocked: true });
  },
  mcp_list_tools: (_item, reading) => reading.leaveOut('tool list'),
  additional_tools: (_item, reading) => reading.leaveOut('tool list'),
  item_reference: (_item, reading) => reading.leaveOut('reference to a stored item'),
  compaction_trigger: (_item, reading) => reading.leaveOut('compaction marker'),
};
