import type { Root } from 'protobufjs';
import { SomniError } from '../../memory/errors.js';

/** The fields of OTLP's trace service that Somni reads. The decoder skips the others. */
const SCHEMA = `
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1;
    bytes span_id = 2;
    bytes parent_span_id = 4;
    string name = 5;
    fixed64 start_time_unix_nano = 7;
    fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9;
    repeated Event events = 11;
    SpanStatus status = 15;
    fixed32 flags = 16;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1;
      bool bool_value = 2;
      int64 int_value = 3;
      double double_value = 4;
      ArrayValue array_value = 5;
      KeyValueList kvlist_value = 6;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }

  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
  message Status { string message = 2; }
`;

export const PROTOBUF = 'application/x-protobuf';

let root: Promise<Root> | undefined;

/** Loaded at the first request that needs it, so that no command starts slower. */
function schema(): Promise<Root> {
  root ??= import('protobufjs').then(({ default: protobuf }) => protobuf.parse(SCHEMA).root);
  return root;
}

/** Gives the request as its JSON would be, with ids in base64. */
export async function decodeRequest(body: Uint8Array): Promise<unknown> {
  const type = (await schema()).lookupType('Request');
  try {
    return type.toObject(type.decode(body), { longs: String, bytes: String });
  } catch {
    throw new SomniError('invalid_request', 'The body is not an OTLP ExportTraceServiceRequest in protobuf.');
  }
}

export async function encode(name: 'Response' | 'Status', message: object): Promise<Uint8Array<ArrayBuffer>> {
  const type = (await schema()).lookupType(name);
  return new Uint8Array(type.encode(type.fromObject(message)).finish());
}
