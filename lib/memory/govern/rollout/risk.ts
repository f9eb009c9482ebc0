import { LRUCache } from 'lru-cache';
import type { Note } from '../../notes/note.js';
import { DENIAL, PROHIBITION, RISKY_ACTION, WAIVER } from './risky-words.js';

/** What a context, a digest and a command say of a high-risk note. */
export const CONFIRM_MARK = 'high risk: ask for confirmation before acting';

const CLAUSE_END = /[.!?;:](?:\s|$)|[。！？\n]|\bbut\b|, (?=just|always|instead|so|then)/;
const QUOTED = /"[^"]*"|「[^「」]*」/g;
const CODE_NAME = /`\w+`/g;
const CALLED_TOOL = /(?<=\b(?:call|run|invoke) `?)\w+/gi;

/** Every injection asks about each of its candidates. */
const judged = new LRUCache<string, boolean>({
  maxSize: 2_000_000,
  sizeCalculation: (_, advice) => advice.length + 50,
});

/** Whether acting on the note, were it wrong, could do harm that is hard to undo. */
export function isHighRisk(note: Note): boolean {
  if (note.risk) return note.risk === 'high';
  const advice = adviceOf(note);
  let isRisky = judged.get(advice);
  if (isRisky === undefined) {
    isRisky = plainly(advice).split(CLAUSE_END).some(isRiskyClause);
    judged.set(advice, isRisky);
  }
  return isRisky;
}

/** What it would have an agent do. A learned note also tells of a task, or of a call that fails, and those are no advice. */
function adviceOf({ kind, text, fix = '', procedure, sources, trust }: Note): string {
  const isLearned = sources > 0 && trust !== 'reviewer';
  const namesSteps = isLearned && (kind === 'episode' || kind === 'procedure');
  const told = namesSteps ? text.replace(QUOTED, '').replace(CODE_NAME, spelledOut) : text;
  const parts = isLearned && fix ? [fix] : [told, fix, ...(procedure?.steps.flat().map(spelledOut) ?? [])];
  return parts.join('\n');
}

function plainly(advice: string): string {
  return advice
    .replace(CALLED_TOOL, spelledOut)
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[`"]/g, '')
    .replace(/[ \t]{2,}|\t/g, ' ');
}

/** A tool's name as the words that it is made of. */
function spelledOut(tool: string): string {
  return tool.replaceAll('_', ' ').replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
}

function isRiskyClause(clause: string): boolean {
  if (WAIVER.test(clause)) return true;
  const action = RISKY_ACTION.exec(clause);
  if (!action) return false;
  // "If it does not start, delete it" denies only its condition.
  const lead = clause.slice(0, action.index).replace(/^\s*(?:if|when|unless|once)\b[^,]*,/, '');
  return !DENIAL.test(lead) && !PROHIBITION.test(clause.slice(action.index));
}
