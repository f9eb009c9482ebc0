export type Format = (value: number) => string;

export const whole: Format = (value) => Math.round(value).toLocaleString('en-US');
export const signed: Format = (value) => `${value > 0 ? '+' : ''}${whole(value)}`;
export const decimal: Format = (value) => (value > 0 && value < 0.01 ? value.toPrecision(1) : value.toFixed(2));
export const dollars: Format = (value) =>
  `$${value > 0 && value < 0.1 ? Number(value.toPrecision(2)) : value.toFixed(2)}`;
export const duration: Format = (ms) => (ms < 1000 ? `${whole(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);
export const size: Format = (bytes) => (bytes < 1000 ? `${whole(bytes)} B` : `${(bytes / 1000).toFixed(1)} KB`);

/** Only all is 100%, and only none is 0%. */
export const percent: Format = (share) => {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${whole(100 * share)}%`;
};
