import type { Model } from '../../memory/ports/model.js';

export const MODEL_ATTEMPTS = 3;
export const SLOW_MODEL_CURE = 'If the model is just slow, raise SOMNI_MODEL_TIMEOUT or lower SOMNI_MODEL_WINDOW.';

export interface ModelOptions extends Pick<Model, 'windowTokens' | 'price'> {
  /** What the server calls the model. */
  readonly id: string;
  /** For one question, its retries included. */
  readonly timeoutMs: number;
}
