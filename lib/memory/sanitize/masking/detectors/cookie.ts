import type { Detector } from '../detector.js';
import { findValues } from '../detector.js';

const HEADER =
  /\bcookie\\?["']?: ?\\?["']?([\w.-]{1,64}=[^\s"'\\;\ufffc]{1,4096}(?:; ?[^\s"'\\;\ufffc]{1,4096}){0,64})/gi;

/** Masks the whole header, since any of its cookies may be the session's. */
export const cookie: Detector = {
  category: 'secret',
  hint: /cookie/i,
  find: (text) => findValues(text, HEADER),
};
