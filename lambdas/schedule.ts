import { once } from '../lib/memory/once.js';
import { deadlineOf, lambda } from '../lib/runtime/aws/lambda.js';
import { memoryWith } from '../lib/runtime/aws/memory.js';
import { runSchedule } from '../lib/runtime/aws/schedule.js';
import { openDreamQueue, openTable } from '../lib/runtime/aws/storage-ports.js';

const memory = once(() => memoryWith({ table: openTable('table'), dreamQueue: openDreamQueue() }));

/** Runs off-peak: queues the dreams that are due, and reports the logs that Firehose never delivered. */
export const handler = lambda((_event: unknown, context) => runSchedule(memory(), deadlineOf(context)));
