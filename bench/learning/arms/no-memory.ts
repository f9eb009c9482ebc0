import type { Arm } from './arm.js';

export const noMemory: Arm = { name: 'none', settings: {}, recall: async () => ({ context: '' }) };
