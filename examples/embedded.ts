import { openSomni, renderWarnings } from 'somni';

const somni = await openSomni({ data: './memory', space: 'shop' });
const wrong = { query: 'SELECT sum(total) FROM orders' };

somni
  .session('monday')
  .record(
    { type: 'user', text: 'What was the revenue last week?' },
    { type: 'tool_call', call: 'c1', tool: 'sql', input: wrong },
    { type: 'tool_result', call: 'c1', error: true, text: 'no such table: orders' },
    { type: 'tool_call', call: 'c2', tool: 'sql', input: { query: 'SELECT sum(total) FROM sales' } },
    { type: 'tool_result', call: 'c2', text: '4210.50' },
  );
console.log((await somni.dream()).summary);

console.log(renderWarnings(await somni.session('tuesday').check('sql', wrong)));
await somni.close();
