import type { Api, ApiOptions } from '../api.js';

export function otlpRoutes(_api: Api, _options: ApiOptions): void {
  return;
}
