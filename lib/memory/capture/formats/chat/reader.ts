import { isRecord } from '../../../json.js';
import type { Findings, FormatReader } from '../format.js';
import { Histories } from '../history/index.js';
import { isMessage } from '../messages/index.js';
import { namesIn, personOf, refusalOf } from '../names.js';
import { fieldsIn, keywordIn, listIn } from '../values.js';
import { type Call, callIn, callsIn, namesOf } from './call.js';
import { exchangeOf } from './exchange-of.js';
import { LooseMessages } from './loose-messages.js';
import { Pairing } from './pairing.js';
import { responseIn } from './reply.js';
import { isStep } from './steps.js';
import { beginsStream, isChunk, isChunkFiller } from './streams.js';

const STRAY_ANSWER =
  'an answer has no request and names no user or session, while other calls name theirs; ' +
  'log it with its `user_id`, or pass --user or ?user=';

/** Reads requests, responses, conversations and loose messages in any dialect. Every chat format shares it. */
export class ChatReader implements FormatReader {
  private readonly histories: Histories;
  private readonly loose: LooseMessages;
  private readonly pairing: Pairing;
  private namesUsers = false;
  /** The chunks or the steps of one reply, where each is a value of its own. */
  private pieces: unknown[] = [];
  private piecesLine = 0;

  constructor(
    private readonly findings: Findings,
    source: string,
  ) {
    this.histories = new Histories(findings, source);
    this.pairing = new Pairing((call, line) => this.take(call, line), findings.fault);
    this.loose = new LooseMessages(this.histories, findings, this.pairing);
  }

  read(value: unknown, line: number): void {
    if (this.gathers(value, line)) return;
    const message = messageIn(value);
    const isReply = responseIn(value) !== undefined && !this.loose.isOpen;
    if (message && !isReply) return void this.readMessage(message, value, line);
    const calls = callsIn(value);
    for (const call of calls) this.add(call, line);
    if (calls.length === 0) this.report(value, line);
  }

  /** Takes a call that waits for no other half. */
  take(call: Call, line: number): void {
    const { hasDefaultUser } = this.findings;
    const names = namesOf(call);
    this.namesUsers ||= personOf(names) !== undefined;
    const isPlaced = names.user || names.session || call.holders.some((holder) => holder.previous_response_id);
    const isStray = call.reply && !call.request && !isPlaced && this.namesUsers && !hasDefaultUser;
    const refusal = refusalOf(names, hasDefaultUser) ?? (isStray && STRAY_ANSWER);
    if (refusal) return void this.findings.fault(refusal, line);
    if (call.isFailed) this.findings.leaveOut('error from a model provider');
    if (call.request || call.reply) this.histories.add(exchangeOf(call, names, line, this.findings.leaveOut));
  }

  private add(call: Call, line: number): void {
    const { request, reply, holders } = call;
    this.namesUsers ||= personOf(namesIn(...holders)) !== undefined;
    const isLoose = reply && !request && this.loose.isOpen && !this.pairing.isNamedBy(call);
    if (isLoose) return void this.loose.addReply(reply, holders, line);
    if (request) this.loose.end();
    this.pairing.add(call, line);
  }

  end(): void {
    this.endPieces();
    this.pairing.end();
    this.loose.end();
    this.histories.end();
  }

  /** An assistant's message right after a request is its reply. */
  private readMessage(message: unknown, row: unknown, line: number): void {
    const isByModel = !this.loose.isOpen && keywordIn(fieldsIn(message).role) === 'assistant';
    const call = isByModel && this.pairing.awaits(namesIn(row, message)) && callIn({ choices: [{ message }] });
    if (call) this.pairing.add({ ...call, holders: [fieldsIn(row), fieldsIn(message)] }, line);
    else this.loose.add(message, row, line);
  }

  private gathers(value: unknown, line: number): boolean {
    const previous = this.pieces.at(-1);
    const isPiece = isChunk(value) || isStep(value) || (previous !== undefined && isChunkFiller(value));
    if (!isPiece || (previous !== undefined && beginsReply(value, previous))) this.endPieces();
    if (this.pieces.length === 0) this.piecesLine = line;
    if (isPiece) this.pieces.push(value);
    return isPiece;
  }

  private endPieces(): void {
    const [first] = this.pieces;
    const call = callIn(isStep(first) && this.pieces.length === 1 ? first : this.pieces);
    this.pieces = [];
    if (call) this.add(call, this.piecesLine);
  }

  private report(value: unknown, line: number): void {
    const { messages, error, role } = fieldsIn(value);
    if (messages !== undefined && !(Array.isArray(messages) && listIn(messages).length === 0)) {
      this.findings.fault('`messages` must be a list of messages, each with a `role` and its `content`', line);
    } else if (role !== undefined) this.findings.fault('a message must have a `role` and its `content`', line);
    else if (!error) this.findings.leaveOut('value that holds no conversation');
    else this.addError(value, line);
  }

  /** An error stands in for an answer, so its request waits no longer. */
  private addError(value: unknown, line: number): void {
    this.findings.leaveOut('error from a model provider');
    if (this.pairing.awaits(namesIn(value))) this.pairing.add({ holders: [fieldsIn(value)], measures: {} }, line);
  }
}

/** A message, bare or in a row that adds its time or its session. */
export function messageIn(value: unknown): unknown {
  if (isMessage(value)) return value;
  const { message } = fieldsIn(value);
  return isRecord(message) && isMessage(message) && !callIn(value) ? message : undefined;
}

function beginsReply(value: unknown, previous: unknown): boolean {
  if (!isStep(value)) return isStep(previous) || beginsStream(value, previous);
  const { stepNumber, stepType } = fieldsIn(value);
  if (stepNumber !== undefined) return stepNumber === 0;
  return stepType === undefined ? fieldsIn(previous).finishReason !== 'tool-calls' : stepType === 'initial';
}
