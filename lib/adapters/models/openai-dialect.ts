import type { ChatCompletionCreateParamsNonStreaming as ChatRequest } from 'openai/resources/chat/completions';
import type { ModelRequest } from '../../memory/ports/model.js';
import { isOpenAi } from './openai-server.js';
import { strictSchema } from './strict-schema.js';

/** Ways to ask for JSON, from the one that promises most. */
const FORMATS = ['with-bounds', 'without-bounds', 'any-object', 'text'] as const;

/** What one server and model accept. Nothing announces it, so it is learned from their refusals. */
export interface Dialect {
  readonly format: (typeof FORMATS)[number];
  readonly limitField: 'max_tokens' | 'max_completion_tokens';
  readonly takesTemperature: boolean;
  readonly takesSystemRole: boolean;
}

export function firstDialect(url: string): Dialect {
  // OpenAI's reasoning models refuse the old field. Servers that predate the new one ignore it, and so have no limit.
  const limitField = isOpenAi(url) ? 'max_completion_tokens' : 'max_tokens';
  return { format: 'with-bounds', limitField, takesTemperature: true, takesSystemRole: true };
}

/** A dialect without what the server complained of. Each step gives something up, so the steps come to an end. */
export function plainerDialect(dialect: Dialect, complaint: string): Dialect | undefined {
  if (dialect.takesTemperature && /temperature/i.test(complaint)) return { ...dialect, takesTemperature: false };
  if (dialect.limitField === 'max_tokens' && /max_tokens/.test(complaint) && /support/i.test(complaint)) {
    return { ...dialect, limitField: 'max_completion_tokens' };
  }
  if (dialect.takesSystemRole && /system.{0,30}(role|support)|roles must alternate/i.test(complaint)) {
    return { ...dialect, takesSystemRole: false };
  }
  const format = FORMATS[FORMATS.indexOf(dialect.format) + 1];
  const isAboutFormat = /response.format|schema|json_object|grammar|structured.output|guided/i.test(complaint);
  return format && isAboutFormat ? { ...dialect, format } : undefined;
}

export function chatRequest(model: string, request: ModelRequest, dialect: Dialect): ChatRequest {
  const { format } = dialect;
  const { name, schema } = request.answer;
  const sendsSchema = format === 'with-bounds' || format === 'without-bounds';
  const instructions = sendsSchema
    ? request.instructions
    : `${request.instructions}\n\nAnswer with one JSON object that fits this JSON Schema:\n${JSON.stringify(schema)}`;
  return {
    model,
    messages: dialect.takesSystemRole
      ? [
          { role: 'system', content: instructions.toWellFormed() },
          { role: 'user', content: request.prompt.toWellFormed() },
        ]
      : [{ role: 'user', content: `${instructions}\n\n${request.prompt}`.toWellFormed() }],
    [dialect.limitField]: request.maxTokens,
    ...(dialect.takesTemperature && { temperature: 0 }),
    ...(format === 'any-object' && { response_format: { type: 'json_object' } }),
    ...(sendsSchema && {
      response_format: {
        type: 'json_schema',
        json_schema: { name, strict: true, schema: strictSchema(schema, format) },
      },
    }),
  };
}
