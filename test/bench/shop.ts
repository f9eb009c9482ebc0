import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import type { Question } from '../../bench/learning/questions.js';
import type { Model, ModelRequest } from '../../lib/memory/ports/model.js';

export const DEFINITION = 'A big order is one whose amount is over 50.';
const REGIONS = ['north', 'south', 'east', 'west'];

/** In each quarter, one question on the definition and one plain one. */
export const QUESTIONS: Question[] = REGIONS.flatMap((region) => [
  {
    text: `How many big orders came from the ${region}?`,
    sql: `SELECT count(*) FROM orders WHERE region = '${region}' AND amount > 50`,
    feedback: DEFINITION,
  },
  {
    text: `What is the revenue from the ${region}?`,
    sql: `SELECT sum(amount) FROM orders WHERE region = '${region}'`,
  },
]);

export function writeShop(folder: string, questions: unknown = QUESTIONS): { database: string; questions: string } {
  const files = { database: join(folder, 'shop #1.sqlite'), questions: join(folder, 'questions.json') };
  const database = new Libsql(files.database);
  database.exec('CREATE TABLE orders (region TEXT, amount REAL)');
  REGIONS.forEach((region, index) => {
    const amounts = [9.5, ...Array(index + 1).fill(60)];
    for (const amount of amounts) database.exec(`INSERT INTO orders VALUES ('${region}', ${amount})`);
  });
  database.close();
  writeFileSync(files.questions, JSON.stringify(questions));
  return files;
}

/**
 * Keeps nothing between requests. It guesses a column that does not exist until its prompt shows the error,
 * and counts every order as big until its prompt holds the definition.
 */
export function scriptedAgent(overrides: Partial<Model> = {}): Model & { requests: ModelRequest[] } {
  const requests: ModelRequest[] = [];
  return {
    name: 'scripted',
    windowTokens: 8192,
    requests,
    async ask(request) {
      requests.push(request);
      const { prompt } = request;
      const question = prompt.slice(prompt.lastIndexOf('Question: ')).split('\n')[0] ?? '';
      const where = `WHERE region = '${/from the (\w+)/.exec(question)?.[1]}'`;
      const column = prompt.includes('no such column: total') ? 'amount' : 'total';
      const threshold = /amount is over (\d+)/.exec(prompt)?.[1] ?? 0;
      const sql = question.includes('big orders')
        ? `SELECT count(*) FROM orders ${where} AND amount > ${threshold}`
        : `SELECT sum(${column}) FROM orders ${where}`;
      return { value: { sql }, usage: { inputTokens: prompt.length, outputTokens: sql.length } };
    },
    ...overrides,
  };
}
