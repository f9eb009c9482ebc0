import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIPv6 } from 'node:net';
import { bearerOf, LINK_TOKEN_PREFIX } from '../api/identify.js';
import { digestOf } from '../memory/govern/keys/key-store.js';

const PROXY_HEADER = /^(?:forwarded|via|x-real-ip|x-forwarded-.*)$/;
const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** What is known of a request before its body. */
export type Arrival = Pick<IncomingMessage, 'headers'> & { readonly socket: { readonly remoteAddress?: string } };

export function newLinkToken(): string {
  return LINK_TOKEN_PREFIX + randomBytes(24).toString('hex');
}

/** The token is printed, and may end in a shared log, so it counts only from a program on this machine. */
export function signsIn(token: string, { headers, socket }: Arrival): boolean {
  const secret = bearerOf(headers.authorization);
  if (!secret?.startsWith(LINK_TOKEN_PREFIX)) return false;
  return (
    timingSafeEqual(Buffer.from(digestOf(secret)), Buffer.from(digestOf(token))) &&
    isLoopback(socket.remoteAddress ?? '') &&
    // A proxy on this machine connects from loopback too, and so does a page whose own name was pointed here.
    namesLoopback(headers.host ?? '') &&
    !Object.keys(headers).some((name) => PROXY_HEADER.test(name))
  );
}

/** Where a program on this machine reaches a server that listens on `address`, if it can by loopback. */
export function loopbackFor(address: string): string | undefined {
  // Node listens on `::` for both families, and a machine may have no `::1`.
  if (address === '0.0.0.0' || address === '::') return '127.0.0.1';
  return isLoopback(address) ? address : undefined;
}

function namesLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/:\d+$/, '');
  return name === 'localhost' || isLoopback(name.replace(/^\[(.*)\]$/, '$1'));
}

function isLoopback(address: string): boolean {
  return LOOPBACK.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}
