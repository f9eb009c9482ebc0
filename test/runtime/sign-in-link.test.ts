import { expect, it } from 'vitest';
import { loopbackFor, newLinkToken, signsIn } from '../../lib/runtime/sign-in-link.js';

const token = newLinkToken();
const arrival = (headers = {}, remoteAddress = '127.0.0.1') => ({
  headers: { authorization: `Bearer ${token}`, host: '127.0.0.1:7411', ...headers },
  socket: { remoteAddress },
});

it.each([
  ['localhost:7411', '127.0.0.1'],
  ['LOCALHOST', '::ffff:127.0.0.1'],
  ['[::1]:7411', '::1'],
  ['127.0.0.2:80', '127.0.0.2'],
])('takes the token for %s from %s', (host, address) => {
  expect(signsIn(token, arrival({ host }, address))).toBe(true);
});

it.each(['192.0.2.7', '::ffff:192.0.2.7', '2001:db8::1', ''])('refuses it from "%s"', (address) => {
  expect(signsIn(token, arrival({}, address))).toBe(false);
});

it.each([
  ['host', 'somni.example.com'],
  ['host', '127.0.0.1.example.com'],
  ['host', 'localhost.example.com:7411'],
  ['host', undefined],
  ['forwarded', 'for=192.0.2.7'],
  ['x-forwarded-for', '127.0.0.1'],
  ['x-forwarded-proto', ''],
  ['x-real-ip', '192.0.2.7'],
  ['via', '1.1 proxy'],
  ['authorization', undefined],
])('refuses it with %s: %s', (name, value) => {
  expect(signsIn(token, arrival({ [name]: value }))).toBe(false);
});

it("refuses another server's token, and a part of its own", () => {
  for (const other of [newLinkToken(), token.slice(0, -1)]) {
    expect(signsIn(token, arrival({ authorization: `Bearer ${other}` }))).toBe(false);
  }
});

it('names loopback only for a server that listens there', () => {
  const addresses = ['0.0.0.0', '::', '::1', '127.0.0.2', '192.0.2.7'];
  expect(addresses.map(loopbackFor)).toEqual(['127.0.0.1', '127.0.0.1', '::1', '127.0.0.2', undefined]);
});
