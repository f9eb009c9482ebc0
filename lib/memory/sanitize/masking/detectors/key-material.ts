import type { Detector } from '../detector.js';
import { findValues } from '../detector.js';

/** Each pattern ends with what is masked, as its only group. */
const FORMS = [
  String.raw`Private-Lines: \d{1,3}\s{1,2}([A-Za-z\d+/=]{16,80}(?:\s{1,2}[A-Za-z\d+/=]{4,80}(?![\w-])){0,200})`, // PuTTY
  String.raw`(\$(?:2[abxy]|[156y]|apr1|argon2(?:id?|d)|scrypt|pbkdf2[\w-]{0,8})\$[\w./+=,$]{24,256})`, // password hashes
].map((form) => new RegExp(form, 'g'));
const PRIVATE_PART = /"(?:d|p|q|dp|dq|qi|k)": ?"([\w-]{22,2048})(?=")/g;

/** Private keys that are not PEM, and the hashes of passwords. */
export const keyMaterial: Detector = {
  category: 'secret',
  hint: /Private-Lines|"kty"|\$\w[\w-]{0,13}\$/,
  find: (text) =>
    [...FORMS, ...(text.includes('"kty"') ? [PRIVATE_PART] : [])].flatMap((pattern) => findValues(text, pattern)),
};
