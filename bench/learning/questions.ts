import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { answerIn, isSameAnswer } from './answer.js';
import type { Database } from './database.js';

export const QUARTERS = 4;

const questionSchema = z.strictObject({
  text: z.string().min(1),
  sql: z.string().min(1).describe('Computes the right answer. The agent never sees it.'),
  feedback: z.string().min(1).optional().describe('The definition that it rests on, told after a wrong answer.'),
});

export type Question = z.infer<typeof questionSchema>;
export type SolvedQuestion = Question & { readonly expected: string };

export async function readQuestions(path: string): Promise<Question[]> {
  const parsed = z
    .array(questionSchema)
    .min(QUARTERS)
    .safeParse(JSON.parse(await readFile(path, 'utf8')));
  if (!parsed.success) throw new Error(`${path} is not a list of questions:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** Refuses an answer that repeats, since an agent could then copy it from memory without having learned anything. */
export async function solve(questions: readonly Question[], database: Database): Promise<SolvedQuestion[]> {
  const solved: SolvedQuestion[] = [];
  for (const question of questions) {
    const result = await database.query(question.sql);
    const expected = answerIn(result);
    if (expected === undefined) {
      throw new Error(`The SQL of "${question.text}" must give one value, and gave ${JSON.stringify(result)}.`);
    }
    const twin = solved.find((earlier) => isSameAnswer(earlier.expected, expected));
    if (twin) throw new Error(`"${twin.text}" and "${question.text}" have the same answer, ${expected}.`);
    solved.push({ ...question, expected });
  }
  return solved;
}
