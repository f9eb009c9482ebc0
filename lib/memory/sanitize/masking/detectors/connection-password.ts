import type { Detector } from '../detector.js';
import { findValues } from '../detector.js';
import { isStandIn } from '../secret-value.js';

/** Connection strings that are not URLs. Each pattern ends with the password, as its only group. */
const FORMS = [
  String.raw`\b(?:pwd|password)=(\{[^}\n]{1,128}\})(?<=;.{1,140})`, // ODBC
  String.raw`\b(?:jdbc:oracle:\w{3,4}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}/([^\s@]{1,128})(?=@)`, // Oracle
  String.raw`(?<![\w.-])[\w.-]{1,64}:([^\s"'/]{1,128})(?=@(?:tcp|unix)\()`, // MySQL for Go
  String.raw`^[\w.*-]{1,128}:[56]43\d:[\w*-]{1,64}:[\w*.@-]{1,64}:(\S{1,128})$`, // .pgpass
  // A slash in a password is invalid, and common. Only a database's scheme tells it from a path.
  String.raw`\b(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql)(?:\+\w{1,12})?://[\w.-]{0,64}:(?!\d{1,5}/)([^\s"'@/]{0,128}/[^\s"'@]{0,128})(?=@\w)`,
];
const PATTERNS = FORMS.map((form) => new RegExp(form, 'gim'));

export const connectionPassword: Detector = {
  category: 'secret',
  hint: /@|=\{|:[56]43\d:/,
  find: (text) =>
    PATTERNS.flatMap((pattern) => findValues(text, pattern)).filter(({ identity }) => !isStandIn(identity)),
};
