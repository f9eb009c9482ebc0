// Sends a trace to Somni with OpenTelemetry's own exporter. Set SOMNI_URL and SOMNI_API_KEY.
import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';

const exporter = new OTLPTraceExporter({
  url: `${process.env.SOMNI_URL}/otlp/v1/traces`,
  headers: { authorization: `Bearer ${process.env.SOMNI_API_KEY}`, 'somni-space': 'shop' },
});
const provider = new BasicTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
const tracer = provider.getTracer('analyst');

// An instrumented framework makes these spans for you.
const turn = tracer.startSpan('turn', { attributes: { 'session.id': 'monday' } });
function sql(query: string, answer: string, code = SpanStatusCode.OK): void {
  const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'sql' };
  const span = tracer.startSpan('execute_tool sql', { attributes }, trace.setSpan(ROOT_CONTEXT, turn));
  span.setAttributes({ 'gen_ai.tool.call.arguments': JSON.stringify({ query }), 'gen_ai.tool.call.result': answer });
  span.setStatus({ code }).end();
}
sql('SELECT sum(total) FROM purchase', 'no such table: purchase', SpanStatusCode.ERROR);
sql('SELECT sum(total) FROM purchases', '4210.50');
turn.end();
await provider.shutdown();
