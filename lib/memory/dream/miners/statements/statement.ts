/** Something that a user said in so many words. */
export interface Statement {
  readonly kind: 'fact' | 'preference';
  /** The sentence, less any words that only lead into it. */
  readonly text: string;
  /** For "the SUBJECT is VALUE", where another value would replace this one. */
  readonly setting?: { readonly subject: string; readonly value: string };
}

/** What came before a sentence. */
export interface Lead {
  /** The user has just denied what the assistant said, or rated it as bad; or asks for this to be kept. */
  readonly corrects: boolean;
  /** The assistant has asked a question, so a plain statement is likely an input to the task at hand. */
  readonly answers: boolean;
  /** The sentence is the whole turn, so it comes with no task. */
  readonly alone?: boolean;
}

export type StatementReader = (sentence: string, lead: Lead) => Statement | undefined;
