import { PortFault } from '../../memory/errors.js';

const OVERFLOW = /(prompt|input) is too long|too many (input )?tokens|context (length|limit|window)/i;

type Diagnosis = readonly [sign: RegExp, advice: string, retryable: boolean];

/** Matched against the exception's name and message, in this order. The message can quote a prompt, so it is not shown. */
const DIAGNOSES: readonly Diagnosis[] = [
  [/Region is missing/, 'has no region. Set AWS_REGION', false],
  [/^(Credentials|Token)ProviderError/, 'has no AWS credentials. Sign in, or set AWS_PROFILE', false],
  [
    /^(UnrecognizedClient|InvalidSignature|ExpiredToken|IncompleteSignature)/,
    'refused the AWS credentials. Sign in again, or check AWS_PROFILE',
    false,
  ],
  [/use case details/i, "needs Anthropic's use-case form. Submit it in the Bedrock console", false],
  [
    /^AccessDenied/,
    'denied access. Allow bedrock:InvokeModel on the model, and on its inference profile if it has one, ' +
      "and check the account's access to the model in the Bedrock console",
    false,
  ],
  [
    /^Validation.*(on-demand throughput|inference profile)/is,
    'is served only through an inference profile. Put its prefix, such as us. or global., before the id',
    false,
  ],
  [
    /^ResourceNotFound|^Validation.*model identifier/is,
    'was not found. Check the id, and that this region offers the model',
    false,
  ],
  [/^Validation.*tool/is, 'does not take tools through Converse. Choose a model that does', false],
  [/^Validation/, 'refused the request. Check that the id names a model of the right sort', false],
  [
    /^ServiceQuotaExceeded|^Throttling.*per day/is,
    'has no quota left. Have it raised in Service Quotas, or wait for the next day',
    false,
  ],
  [/^Throttling/, 'is over its rate limit. Wait, or have it raised in Service Quotas', true],
  [/ECONN|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ERR_HTTP2/, 'could not be reached. Check the network', true],
];

export function isOverflow(error: unknown): boolean {
  return error instanceof Error && error.name === 'ValidationException' && OVERFLOW.test(error.message);
}

export function bedrockFault(error: unknown, name: string): PortFault {
  if (error instanceof PortFault) return error;
  if (!(error instanceof Error)) return new PortFault(`${name} failed.`, true);
  const code = 'code' in error && typeof error.code === 'string' ? error.code : error.name;
  const said = `${error.name} ${code} ${error.message}`;
  const [, advice = 'failed. If this lasts, see the AWS Health Dashboard', retryable = true] =
    DIAGNOSES.find(([sign]) => sign.test(said)) ?? [];
  return new PortFault(`${name} ${advice} (${code}).`, retryable);
}
