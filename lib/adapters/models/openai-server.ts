export const OPENAI_URL = 'https://api.openai.com/v1';

/** OpenAI, or a server that speaks its API. */
export interface OpenAiServer {
  /** Up to and with `/v1`. */
  readonly url: string;
  readonly key?: string;
}

/** Also true of OpenAI's regional hosts, such as eu.api.openai.com. */
export function isOpenAi(url: string): boolean {
  const { protocol, host } = new URL(url);
  return protocol === 'https:' && /^([a-z]+\.)?api\.openai\.com$/.test(host);
}
