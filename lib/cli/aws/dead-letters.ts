import type { Message } from '@aws-sdk/client-sqs';
import pMap from 'p-map';
import { isoTime } from '../../memory/ports/clock.js';
import { SWEEP_INPUT } from '../../runtime/aws/contract.js';
import { counted } from '../../wording/phrases.js';
import { EXIT } from '../exit-codes.js';
import { type Line, print, printJson, say, styled } from '../terminal.js';
import { minuteOf } from '../views/words.js';
import { type Deployment, type DeploymentOptions, findDeployment } from './deployment.js';
import { findScheduler, invoke } from './functions.js';
import { deadLetterUrl, type Letter, readLetter, SOURCES, type Source } from './letters.js';
import { OperatedQueue } from './queue.js';

const LETTERS_SHOWN = 10;
const LOOK_SECONDS = 30;
/** Longer than any function runs. */
const REDRIVE_SECONDS = 20 * 60;

interface Report {
  readonly queue: Source;
  readonly url: string;
  /** How many there were. */
  readonly count: number;
  readonly redriven: number;
  /** The first of those that are still there. */
  readonly letters: (Letter & { readonly sentAt: string })[];
}

type Redrive = (source: Source, message: Message, remedy: NonNullable<Letter['remedy']>) => Promise<unknown>;

export async function deadLetters(options: DeploymentOptions & { readonly redrive?: boolean }): Promise<void> {
  const deployment = await findDeployment(options);
  const redrive = options.redrive ? createRedrive(deployment) : undefined;
  const items: Report[] = [];
  for (const source of SOURCES) items.push(await visit(deployment, source, redrive));
  if (options.json) printJson({ items });
  else print(items.flatMap(reportLines));

  const left = items.flatMap(({ letters }) => letters);
  if (left.some(({ remedy }) => remedy)) {
    say(
      `Mend the cause, which the function's log names. Then run ${deployment.command('aws dead-letters --redrive')}.`,
    );
  }
  for (const { queue, url } of items.filter(({ letters }) => letters.some(({ remedy }) => !remedy))) {
    say(
      `Some letters of ${queue} cannot be redriven. Once they are the last: \`aws sqs purge-queue --queue-url ${url}\`.`,
    );
  }
  if (redrive && left.length > 0) process.exitCode = EXIT.skipped;
}

/** A letter is deleted only once its work is queued again or done, so a crash can repeat one but not lose it. */
async function visit(deployment: Deployment, source: Source, redrive: Redrive | undefined): Promise<Report> {
  const queue = new OperatedQueue(deployment.config, deadLetterUrl(deployment, source));
  const { waiting, hidden } = await queue.count();
  const held = new Map<string | undefined, Message>();
  let redriven = 0;
  const work = async (message: Message): Promise<void> => {
    const { remedy } = readLetter(deployment, source, message);
    if (!redrive || !remedy) return;
    await redrive(source, message, remedy);
    await queue.delete(message);
    held.delete(message.MessageId);
    redriven++;
  };
  // Bounded, since a message that fails again comes back while this runs.
  const most = redrive ? waiting + LETTERS_SHOWN : LETTERS_SHOWN;
  try {
    for (let taken = 0; taken < most; ) {
      const messages = await queue.take(redrive ? REDRIVE_SECONDS : LOOK_SECONDS);
      if (messages.length === 0) break;
      taken += messages.length;
      for (const message of messages) held.set(message.MessageId, message);
      const outcomes = messages.map(work);
      await Promise.allSettled(outcomes);
      await Promise.all(outcomes);
    }
  } finally {
    await pMap(held.values(), (message) => queue.putBack(message), { concurrency: 10 });
  }
  const letters = [...held.values()].slice(0, LETTERS_SHOWN).map((message) => ({
    ...readLetter(deployment, source, message),
    sentAt: isoTime(Number(message.Attributes?.SentTimestamp ?? 0)),
  }));
  return { queue: source, url: queue.url, count: Math.max(waiting + hidden, redriven + held.size), redriven, letters };
}

/** One sweep, or one run of the schedule, answers every letter that asks for it. */
function createRedrive(deployment: Deployment): Redrive {
  const { config, outputs } = deployment;
  const arrivals = new OperatedQueue(config, outputs.arrivalsQueueUrl);
  const dreams = new OperatedQueue(config, outputs.dreamsQueueUrl);
  const runs: { sweep?: Promise<unknown>; schedule?: Promise<unknown> } = {};
  return (source, message, remedy) => {
    if (remedy === 'resend') return (source === 'arrivals' ? arrivals : dreams).send(message);
    runs[remedy] ??=
      remedy === 'sweep'
        ? invoke(deployment, outputs.indexFunctionName, SWEEP_INPUT)
        : findScheduler(deployment).then((name) => invoke(deployment, name, {}));
    return runs[remedy];
  };
}

function reportLines({ queue, count, redriven, letters }: Report): Line[] {
  const state = count === 0 ? 'none' : counted(count, 'dead letter') + (redriven > 0 ? `, ${redriven} redriven` : '');
  return [
    [styled('bold', queue.padEnd(10)), state],
    ...letters.map(({ sentAt, about }): Line => [styled('dim', `  ${minuteOf(sentAt)}  `), about]),
  ];
}
