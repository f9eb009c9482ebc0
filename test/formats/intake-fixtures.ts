import { gzipSync } from 'node:zlib';
import { jsonLines, pretty } from '../cli/logs.js';

export const CHAT = [
  {
    role: 'user',
    content: [
      { type: 'text', text: 'Was kostet das in 東京?' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    ],
  },
  {
    role: 'assistant',
    content: null,
    tool_calls: [{ id: 'c1', type: 'function', function: { name: 'price', arguments: '{"city":"Tokyo"}' } }],
  },
  { role: 'tool', tool_call_id: 'c1', content: '900 yen' },
  { role: 'assistant', content: 'It costs 900 yen.' },
];

/** The lines of a Claude Code transcript, two a turn. */
export const transcript = (sessionId, turns) =>
  Array.from({ length: 2 * turns }, (_, n) => {
    const [role, text] = n % 2 === 0 ? ['user', `Question ${n / 2}`] : ['assistant', `Answer ${(n - 1) / 2}`];
    return {
      type: role,
      sessionId,
      uuid: `${sessionId}-${n}`,
      parentUuid: n > 0 ? `${sessionId}-${n - 1}` : null,
      timestamp: new Date(Date.UTC(2026, 2, 2, 9, 0, n)).toISOString(),
      message: { role, content: [{ type: 'text', text }] },
    };
  });

/** The same values, as people and their programs save them. */
export function savedWays(values): Record<string, Buffer> {
  const lines = jsonLines(...values);
  const rewritten = (rewrite) =>
    Buffer.from(values.map((value) => JSON.stringify(value, (key, inner) => rewrite(key, inner) ?? inner)).join('\n'));
  const times = (write) => rewritten((key, time) => (key === 'timestamp' ? write(Date.parse(time)) : undefined));
  return {
    mark: Buffer.from(`\ufeff${lines}`),
    'utf-16': Buffer.from(`\ufeff${lines}`, 'utf16le'),
    'utf-16be': Buffer.from(`\ufeff${pretty(values)}`, 'utf16le').swap16(),
    crlf: Buffer.from(`\r\n${lines.replaceAll('\n', '\r\n\r\n')}`),
    array: Buffer.from(pretty(values)),
    row: Buffer.from(values.map(pretty).join('')),
    gzip: gzipSync(lines),
    cut: Buffer.from(lines + lines.slice(0, 30)),
    capitals: rewritten((key, role) => (key === 'role' ? role.toUpperCase() : undefined)),
    seconds: times((time) => time / 1000),
    milliseconds: times((time) => time),
    zone: times((time) => `${new Date(time + 7_200_000).toISOString().slice(0, -1).replace('T', ' ')}+02:00`),
  };
}

/** A space's events, without the times that they took from their arrival. */
export async function storedEvents(api, space) {
  const { items } = await api.get('/v1/sessions', { space });
  const sessions = await Promise.all(items.map(({ session }) => api.session(session, { space })));
  const isRecent = (at) => Math.abs(Date.now() - Date.parse(at)) < 3_600_000;
  return sessions.flatMap(({ session, events }) =>
    events.map((event) => ({ ...event, session, at: isRecent(event.at) ? undefined : event.at })),
  );
}
