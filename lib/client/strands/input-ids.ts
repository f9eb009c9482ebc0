import type { Message } from '@strands-agents/sdk';
import { hash } from '../agents/identity.js';
import type { Session } from '../index.js';
import { textOf } from './blocks.js';

/** How often the model has answered each input, by its key. */
const answersBySession = new WeakMap<Session, Map<string, number>>();

/**
 * Names the user's turns in one invocation's input. Strands gives a turn a new tracking id each time that it is passed,
 * as it is again after a model's error, so its id is made from its words and from what precedes it.
 */
export class InputIds {
  private readonly answers: Map<string, number>;
  private readonly keys = new Map<Message, string>();
  private lastKey: string;
  private isAnswered = false;

  /** `earlier` are the messages that the agent had before the invocation. */
  constructor(session: Session, earlier: readonly Message[]) {
    this.answers = answersBySession.get(session) ?? new Map();
    answersBySession.set(session, this.answers);
    this.lastKey = earlier.at(-1)?.trackingId ?? '';
  }

  add(message: Message): void {
    this.lastKey = hash([this.lastKey, message.role, textOf(message)]);
    this.keys.set(message, this.lastKey);
  }

  of(message: Message): string | undefined {
    const key = this.keys.get(message);
    return key && `${key}-${this.answers.get(key) ?? 0}`;
  }

  /** From now on the same input is a new turn, and no retry. */
  answered(): void {
    if (!this.isAnswered) this.answers.set(this.lastKey, (this.answers.get(this.lastKey) ?? 0) + 1);
    this.isAnswered = true;
  }
}
