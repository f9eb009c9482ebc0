import { isRecord } from '../../json.js';
import { ChatReader } from './chat/reader.js';
import { replyIn } from './chat/reply.js';
import { requestIn } from './chat/request.js';
import { assembled } from './chat/streams.js';
import type { Findings, Format } from './format.js';
import { tokensIn } from './messages/usage.js';
import { countIn, type Fields, fieldsIn, idIn, jsonIn, listIn, textIn, timeIn } from './values.js';

const NAME = 'bedrock-invocation-log';
const NO_CHAT_MODEL = /embed|rerank|image|canvas|reel|stability\.|luma\./i;

export const bedrockInvocationLog: Format = {
  name: NAME,
  recognises: (value) => recordsIn(value).some(isInvocation),
  open(findings) {
    const reader = new ChatReader(findings, NAME);
    return {
      read(value, line) {
        for (const record of recordsIn(value)) {
          if (isInvocation(record)) readInvocation(record, line, reader, findings);
          else if (textIn(record)?.includes('ModelInvocationLog')) findings.fault('a record is cut off', line);
          else findings.leaveOut('value that is no invocation record');
        }
      },
      end: () => reader.end(),
    };
  },
};

function isInvocation(value: unknown): value is Fields {
  if (!isRecord(value)) return false;
  const { inputBodyJson, inputBodyS3Path } = fieldsIn(value.input);
  return value.schemaType === 'ModelInvocationLog' || (inputBodyJson ?? inputBodyS3Path) !== undefined;
}

/** CloudWatch holds each record as text: in `events` from the CLI, `logEvents` from a subscription, `results` from Insights. */
function recordsIn(value: unknown): unknown[] {
  const { events, logEvents, results } = fieldsIn(value);
  const listed = [events, logEvents, results].find(Array.isArray);
  return (listed ?? [value]).map((entry) => {
    const cell = listIn(entry).find((each) => fieldsIn(each).field === '@message');
    const fields = fieldsIn(entry);
    return jsonIn(fieldsIn(cell).value ?? fields['@message'] ?? fields.message ?? entry);
  });
}

function readInvocation(record: Fields, line: number, reader: ChatReader, { fault, leaveOut }: Findings): void {
  if (NO_CHAT_MODEL.test(textIn(record.modelId)?.split('/').at(-1) ?? '')) return void leaveOut('call that is no chat');
  const [input, output] = [fieldsIn(record.input), fieldsIn(record.output)];
  const [sent, received] = [jsonIn(input.inputBodyJson), jsonIn(output.outputBodyJson)];
  const request = requestIn(sent, true);
  const reply = replyIn(Array.isArray(received) ? assembled(received) : received);
  const inS3 = [!sent && input.inputBodyS3Path && 'request', !received && output.outputBodyS3Path && 'response'];
  for (const body of inS3.filter(Boolean))
    fault(`the ${body} is not in this record: Bedrock keeps large bodies in S3`, line);
  if (!request && !reply) {
    if (!inS3.some(Boolean)) leaveOut(sent ? 'call that is no chat' : 'call logged without its text');
    return;
  }
  const { inputTokenCount: inputTokens, cacheReadInputTokenCount, cacheWriteInputTokenCount } = input;
  const counts = {
    inputTokens,
    outputTokens: output.outputTokenCount,
    cacheReadInputTokenCount,
    cacheWriteInputTokenCount,
  };
  const metrics = fieldsIn(fieldsIn(listIn(received).at(-1))['amazon-bedrock-invocationMetrics']);
  const call = {
    request,
    reply,
    holders: [record, fieldsIn(sent)],
    measures: {
      at: timeIn(record.timestamp),
      tokens: tokensIn(counts),
      durationMs: countIn(metrics.invocationLatency),
    },
    pairKey: idIn(record.requestId),
    isFailed: Boolean(record.errorCode),
  };
  reader.take(call, line);
}
