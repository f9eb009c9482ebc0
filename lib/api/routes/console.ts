import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import { compress } from 'hono/compress';
import { etag, RETAINED_304_HEADERS } from 'hono/etag';
import { secureHeaders } from 'hono/secure-headers';
import { SomniError } from '../../memory/errors.js';
import type { Api, ApiOptions } from '../api.js';

const POLICY_HEADER = 'content-security-policy';
const INLINE_SCRIPT = /<script\b[^>]*>(.*?)<\/script>/gis;
/** Text alone: API Gateway would hand a browser any other file in base64. */
const ASSET_TYPES: Readonly<Record<string, string>> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml; charset=utf-8',
};

/** The web console's files. They hold no data, so they need no key, and the OpenAPI document leaves them out. */
export function consoleRoutes(api: Api, { console: files }: ApiOptions): void {
  if (!files) return;
  // Whether a domain and all below it are to be HTTPS for good is for its owner to say.
  const secure = secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY' });

  api.get('/', secure, etag({ retainedHeaders: [...RETAINED_304_HEADERS, POLICY_HEADER] }), async (context) => {
    const page = await files.page();
    if (page === undefined) {
      throw new SomniError('not_found', "The console is not built. Run `npm run build` in Somni's folder.");
    }
    return context.html(page, 200, { 'cache-control': 'no-cache', [POLICY_HEADER]: policyAllowing(scriptsOf(page)) });
  });

  if (files.gzip) api.get('/assets/:file', compress({ encoding: 'gzip' }));
  api.get('/assets/:file', secure, async (context) => {
    const name = context.req.param('file');
    const type = ASSET_TYPES[extname(name)];
    const text = type && (await files.asset(name));
    if (!type || text === undefined) {
      throw new SomniError('not_found', 'The console has no such file. If Somni was updated, load the page again.');
    }
    return context.body(text, 200, {
      'content-type': type,
      // Its name holds a hash of its content.
      'cache-control': 'public, max-age=31536000, immutable',
      [POLICY_HEADER]: policyAllowing([]),
    });
  });
}

/** As a browser hashes them: after it has made each line break a line feed. */
function scriptsOf(page: string): string[] {
  return [...page.replace(/\r\n?/g, '\n').matchAll(INLINE_SCRIPT)].flatMap(([, script]) => script || []);
}

function policyAllowing(inlineScripts: readonly string[]): string {
  const hashes = inlineScripts.map((script) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`);
  return [
    "default-src 'none'",
    ["script-src 'self'", ...hashes].join(' '),
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}
