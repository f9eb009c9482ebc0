// The client has no dependencies, so its types are written by hand. The type checker holds them to the schemas here.
import type * as Client from '../client/index.js';
import type { Receipt } from '../memory/capture/capture.js';
import type { Log } from '../memory/capture/log.js';
import type { Session } from '../memory/capture/session-view.js';
import type { Erasure } from '../memory/govern/erase/erasure.js';
import type { DreamReport } from '../memory/govern/undo/dream-report.js';
import type { Check } from '../memory/inject/check.js';
import type { Digest } from '../memory/inject/digest.js';
import type { Injection } from '../memory/inject/injection.js';
import type { Scratchpad } from '../memory/inject/scratchpad.js';
import type { FeedbackReceipt } from '../memory/notes/feedback.js';
import type { ShownNote } from '../memory/notes/shown-note.js';
import type { NoteContent } from '../memory/notes/write-note.js';

/** The server's type fits the client's, which names no field that the server lacks. */
type Fits<Promised, Served extends Promised & Record<Exclude<keyof Promised, keyof Served>, never>> = Served;

export type ClientContract = [
  Fits<Client.Log, Log>,
  Fits<Omit<Client.Receipt, 'leftOut'>, Receipt>,
  Fits<Client.StoredSession, Session>,
  Fits<Client.Injection, Injection>,
  Fits<Client.InjectedItem, Injection['items'][number]>,
  Fits<Client.Check, Check>,
  Fits<Client.Warning, Check['warnings'][number]>,
  Fits<Client.FeedbackReceipt, FeedbackReceipt>,
  Fits<Client.Digest, Digest>,
  Fits<Client.Scratchpad, Scratchpad>,
  Fits<Client.NoteContent, NoteContent>,
  Fits<Client.Note, ShownNote>,
  Fits<Client.Dream, DreamReport>,
  Fits<Client.Erasure, Erasure>,
];
