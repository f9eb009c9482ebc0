import { readId } from '../identity.js';
import { hasConverseBlocks } from './bedrock-converse.js';
import { chatFormat, hasAny, hasType } from './chat/format.js';
import type { Findings, Format, FormatReader } from './format.js';
import { keyOf } from './history/event-key.js';
import { headIn } from './keeping.js';
import { eventsOfMessages, isMessage, measured } from './messages/index.js';
import { unnamedSession } from './unnamed-session.js';
import { countIn, type Fields, fieldsIn, idIn, timeIn } from './values.js';

const NAME = 'strands';
const MARKS = ['system_prompt', 'systemPrompt', 'app_data', 'appData', 'lastMessage', 'agent_id'];

/** Its messages are those of Bedrock Converse, with a few more fields. */
const conversations = chatFormat(
  NAME,
  (sample) =>
    hasAny(sample.messages, 'trackingId', 'tracking_id') ||
    hasType(sample.blocks, /^(?:text|toolUse|toolResult|reasoning)Block$/) ||
    (hasConverseBlocks(sample) && (hasAny(sample.bodies, ...MARKS) || hasAny(sample.messages, 'metadata'))),
);

const isStoredMessage = (file: Fields): boolean =>
  'message_id' in file && isMessage(file.message) && 'redact_message' in file;
const isSessionFile = (file: Fields): boolean => 'session_id' in file && 'session_type' in file;
const isAgentFile = (file: Fields): boolean => 'agent_id' in file && 'conversation_manager_state' in file;

export const strands: Format = {
  name: NAME,
  recognises: (value) =>
    [isStoredMessage, isSessionFile, isAgentFile].some((is) => is(fieldsIn(value))) || conversations.recognises(value),
  open: (findings) => new StrandsReader(findings),
};

/** Python's file and S3 session managers keep a file for the session, one for each agent and one for each message. */
class StrandsReader implements FormatReader {
  private readonly others: FormatReader;
  private session?: string;
  private unnamedId?: string;
  /** The time of each message by its number, while no session is named. */
  private readonly times = new Map<number, string | undefined>();

  constructor(private readonly findings: Findings) {
    this.others = conversations.open(findings);
  }

  read(value: unknown, line: number): void {
    const file = fieldsIn(value);
    if (isStoredMessage(file)) this.readStored(file, line);
    else if (isAgentFile(file)) this.findings.leaveOut("agent's state");
    else if (isSessionFile(file)) this.session = idIn(file.session_id);
    else this.others.read(value, line);
  }

  end(): void {
    this.others.end();
  }

  private readStored(file: Fields, line: number): void {
    const [number, at] = [Math.trunc(countIn(file.message_id) ?? 0), timeIn(file.created_at)];
    // What a guardrail redacted stays so.
    const found = measured(eventsOfMessages([file.redact_message ?? file.message], this.findings.leaveOut), { at });
    const events = found.map((event, index) => ({ ...event, id: readId(NAME, number, at, index, keyOf(event)) }));
    const session = this.session ?? this.unnamed(number, at, events[0]?.id);
    const head = headIn([file], line, this.findings);
    if (head) this.findings.log({ ...head, session, source: NAME, offset: number, events }, line);
  }

  /** Numbers start again with each conversation. */
  private unnamed(number: number, at: string | undefined, eventId: string | undefined): string {
    if (!this.unnamedId || (this.times.has(number) && this.times.get(number) !== at)) {
      this.unnamedId = unnamedSession(at, eventId);
      this.times.clear();
    }
    this.times.set(number, at);
    return this.unnamedId;
  }
}
