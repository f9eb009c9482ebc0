import { renderWarnings, Somni } from 'somni-client';

const somni = new Somni({ space: 'shop' }); // SOMNI_URL and SOMNI_API_KEY
const wrong = { query: 'SELECT sum(total) FROM orders' };

const monday = somni.session({ user: 'u7' });
monday.record(
  { type: 'user', text: 'What was the revenue last week?' },
  { type: 'tool_call', call: 'c1', tool: 'sql', input: wrong },
  { type: 'tool_result', call: 'c1', error: true, text: 'no such table: orders' },
  { type: 'tool_call', call: 'c2', tool: 'sql', input: { query: 'SELECT sum(total) FROM sales' } },
  { type: 'tool_result', call: 'c2', text: '4210.50' },
);
monday.outcome(true);
await somni.dream(); // A server also dreams by itself, once a space has gone quiet.

const tuesday = somni.session({ user: 'u7' });
console.log(await tuesday.recall('What was the revenue this week?'));
console.log(renderWarnings(await tuesday.check('sql', wrong)));
await somni.close();
