import { setFlagsFromString } from 'node:v8';

/**
 * On a machine with much memory, V8 lets garbage grow to several times what is live before it collects, which in a
 * long import nearly doubles a server's size. This sets the whole process: only one that Somni owns may call it.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=30');
}
