const attribute = (key, stringValue) => ({ key, value: { stringValue } });

export const routes = {
  'POST /otlp/v1/traces': {
    role: 'agent',
    query: ['space', 'user'],
    unaudited: 'The raw log is the record.',
    body: () => {
      const attributes = [
        attribute('gen_ai.operation.name', 'execute_tool'),
        attribute('gen_ai.tool.name', 'weigh'),
        attribute('gen_ai.tool.call.result', '3 kg'),
      ];
      const spans = [{ traceId: 'a1'.repeat(16), spanId: 'b2'.repeat(8), attributes }];
      return { resourceSpans: [{ scopeSpans: [{ spans }] }] };
    },
  },
};
