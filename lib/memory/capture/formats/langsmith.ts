import { isRecord } from '../../json.js';
import type { Findings, Format, FormatReader } from './format.js';
import { Runs } from './langsmith/runs.js';
import { TraceSessions } from './langsmith/sessions.js';
import { fieldsIn, idIn, keywordIn, listIn } from './values.js';

const NAME = 'langsmith';
/** Where a batch for the ingestion API, or an answer of the query API, has its runs. */
const LISTS = ['post', 'patch', 'runs'];

class LangsmithReader implements FormatReader {
  private readonly runs = new Runs();
  private readonly sessions: TraceSessions;

  constructor(private readonly findings: Findings) {
    this.sessions = new TraceSessions(findings, NAME);
  }

  read(value: unknown, line: number): void {
    const fields = fieldsIn(value);
    const isBatch = LISTS.some((list) => Array.isArray(fields[list]));
    const queue: { written: unknown; parent?: string }[] = (isBatch ? listedIn(value) : [value]).map((written) => ({
      written,
    }));
    // Children join the queue as it is walked.
    for (const { written, parent } of queue) {
      const run = fieldsIn(written);
      const id = idIn(isFeedback(run) ? run.run_id : (run.id ?? run.run_id));
      if (id === undefined) this.findings.fault('a LangSmith run has no `id`', line);
      else if (isFeedback(run)) this.runs.addFeedback(id, run, line);
      else this.runs.add(id, run, line, isBatch ? fields : {}, parent);
      for (const child of listIn(run.child_runs)) queue.push({ written: child, parent: id });
    }
    if (this.runs.isFull) for (const trace of this.runs.takeOldest()) this.sessions.add(trace);
  }

  end(): void {
    for (const trace of this.runs.takeAll()) this.sessions.add(trace);
    this.sessions.end();
  }
}

function listedIn(batch: unknown): unknown[] {
  return LISTS.flatMap((list) => listIn(fieldsIn(batch)[list]));
}

function isFeedback(value: Record<string, unknown>): boolean {
  return 'run_id' in value && typeof value.key === 'string' && ('score' in value || 'comment' in value);
}

function isRun(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const isPatch = keywordIn(value.operation) === 'patch' && 'id' in value;
  return typeof value.run_type === 'string' || 'dotted_order' in value || isPatch || isFeedback(value);
}

/** LangSmith's runs, as exported or as its clients send them. */
export const langsmith: Format = {
  name: NAME,
  recognises: (value) => isRun(value) || listedIn(value).some(isRun),
  open: (findings) => new LangsmithReader(findings),
};
