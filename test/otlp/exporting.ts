import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { onTestFinished } from 'vitest';
import { turn } from '../formats/otel-fixtures.js';

/** The official SDK and exporter, as an agent would set them up. */
export function exporting(url, key, { encoding = 'protobuf', compression = 'none', processor = 'batch', space }) {
  const Exporter = encoding === 'json' ? JsonExporter : ProtobufExporter;
  const Processor = processor === 'batch' ? BatchSpanProcessor : SimpleSpanProcessor;
  const headers = { authorization: `Bearer ${key}`, 'somni-space': space };
  const exporter = new Exporter({ url: `${url}/otlp/v1/traces`, headers, compression, timeoutMillis: 50_000 });
  const provider = new BasicTracerProvider({ spanProcessors: [new Processor(exporter)] });
  onTestFinished(() => provider.shutdown());
  const tracer = provider.getTracer('analyst');

  /** One turn with a mistake and its fix. Only the root names the session and the user. */
  const runTurn = async (labels, beforeRootEnds = async () => undefined) => {
    const root = tracer.startSpan('POST /ask', { attributes: labels });
    for (const { name, attributes, status } of turn().filter((span) => span.parent_span_id)) {
      const span = tracer.startSpan(name, { attributes }, trace.setSpan(ROOT_CONTEXT, root));
      if (status) span.setStatus({ code: SpanStatusCode.ERROR, message: status.message });
      span.end();
    }
    await beforeRootEnds();
    root.end();
    await provider.forceFlush();
  };
  return { tracer, runTurn, flush: () => provider.forceFlush() };
}
