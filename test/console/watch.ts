import type { Page } from 'playwright-core';

const OWN_FILE = /^(\/|\/assets\/[\w.-]+)?$/;

export interface Seen {
  /** What must never happen. */
  readonly faults: string[];
  /** Answers of 400 and above, as `403 GET /v1/keys`. */
  readonly refusals: string[];
  asked: number;
  answered: number;
}

/**
 * Holds a page to the console's rules: it breaks no content security policy, throws and logs no error, and asks for
 * nothing but its own files and the routes of the OpenAPI document, all under `base`.
 */
export async function watch(page: Page, base: string, paths: Record<string, object>): Promise<Seen> {
  const seen: Seen = { faults: [], refusals: [], asked: 0, answered: 0 };
  const routes = Object.entries(paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => new RegExp(`^${method.toUpperCase()} ${path.replace(/{\w+}/g, '[^/]+')}$`)),
  );
  const pathOf = (url: string) => url.slice(base.length).replace(/[?#].*/s, '');

  page.on('request', (request) => {
    seen.asked++;
    const [method, url] = [request.method(), request.url()];
    const path = pathOf(url);
    const isKnown =
      (method === 'GET' && OWN_FILE.test(path)) || routes.some((route) => route.test(`${method} ${path}`));
    if (!url.startsWith(base) || !isKnown) seen.faults.push(`request: ${method} ${url}`);
  });
  page.on('requestfinished', () => seen.answered++);
  page.on('requestfailed', () => seen.answered++);
  page.on('response', (response) => {
    const status = response.status();
    const line = `${status} ${response.request().method()} ${pathOf(response.url())}`;
    if (status >= 400) (status >= 500 ? seen.faults : seen.refusals).push(line);
  });
  page.on('pageerror', (error) => seen.faults.push(`error: ${error.message}`));
  // React logs what an error boundary catches. The browser logs each refusal, which some tests draw on purpose.
  page.on('console', (message) => {
    const text = message.text();
    if (message.type() === 'error' && !text.startsWith('Failed to load resource')) seen.faults.push(`log: ${text}`);
  });
  page.on('popup', (popup) => seen.faults.push(`popup: ${popup.url()}`));
  page.on('dialog', (alert) => {
    seen.faults.push(`alert: ${alert.message()}`);
    return alert.dismiss();
  });
  await page.exposeFunction('reportViolation', (directive: string) => seen.faults.push(`policy: ${directive}`));
  await page.addInitScript(
    "addEventListener('securitypolicyviolation', (event) => reportViolation(event.effectiveDirective))",
  );
  return seen;
}
