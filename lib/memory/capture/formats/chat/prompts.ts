/** Where a turn begins in the prompt templates of Claude's text completions, Llama 3, Titan and Mistral. */
const TURN =
  /(?:^|\n\n)(Human|Assistant):|(?:^|\n)(User|Bot):|<\|start_header_id\|>(\w+)<\|end_header_id\|>|(\[\/?INST\])/g;
const TEMPLATE = /\n\nAssistant:|\nBot:|<\|start_header_id\|>|\[INST\]/;
const TOKEN = /<\|(?:begin_of_text|eot_id|eom_id)\|>|<\/?s>/g;
const ROLES: Record<string, string> = { Bot: 'assistant', ipython: 'tool', '[INST]': 'user', '[/INST]': 'assistant' };

/** The messages in the prompt of a model that takes one text. */
export function messagesOfPrompt(prompt: string): unknown[] {
  if (!TEMPLATE.test(prompt)) return [{ role: 'user', content: prompt }];
  const text = prompt.replace(TOKEN, '');
  const messages: unknown[] = [];
  let [role, position] = ['system', 0];
  for (const match of text.matchAll(TURN)) {
    messages.push({ role, content: text.slice(position, match.index).trim() });
    const mark = match.slice(1).join('');
    [role, position] = [ROLES[mark] ?? mark, match.index + match[0].length];
  }
  return [...messages, { role, content: text.slice(position).trim() }];
}
