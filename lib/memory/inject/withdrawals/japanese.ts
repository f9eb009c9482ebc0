import type { Language, Reading, Sense } from './withdrawal.js';

/** A noun, or several joined by の. Other particles end it. */
const THING = '(?<thing>[^、。はがをもにでと]{1,40}?)';
const FROM_START = '(?:^|[、はがも]|もう)';
const NOT = '(?:ない|ません|なくな)';
const LEAD = /^(?:(?:もう|実は|やっぱり|やはり|最近|今後|これから|今|以前|さっき|先ほど|前に?)(?:言った|の)?)+/;

const RULES: readonly (readonly [pattern: string, sense: Sense])[] = [
  [`もう${THING}[はが]好き(?:では|じゃ)(?:あり)?${NOT}`, 'liking'],
  [`${FROM_START}${THING}[はが]もう好き(?:では|じゃ)(?:あり)?${NOT}`, 'liking'],
  [`${FROM_START}${THING}[はが]好き(?:では|じゃ)なくな`, 'liking'],
  [`(?:以前|昔|前)は${THING}が好き(?:でした|だった)`, 'liking'],
  [`${FROM_START}${THING}(?:には|に)もう興味[がは](?:あり)?${NOT}`, 'liking'],
  [`もう${THING}(?:[はをにで]|には|では)(?<context>[^、。はが]{1,10}?)${NOT}`, 'fact'],
  [`${FROM_START}${THING}(?:[はを]|には|では)もう(?<context>[^、。はが]{1,10}?)${NOT}`, 'fact'],
  [`${FROM_START}(?<context>[^、。はが]{1,30})はもう${THING}(?:では|じゃ)(?:あり)?${NOT}`, 'fact'],
  [`${FROM_START}${THING}(?:を使うの)?[はを](?:もう)?(?:やめ|辞め|止め)(?:ました|た|ます)`, 'use'],
  [
    `(?:^|[、はがを])${THING}から[^、。]{1,40}?[にへ](?:変え|変更し|乗り換え|切り替え|移行し|変わ[りっ])(?:ました|た)`,
    'use',
  ],
  [`(?:^|[、はがを])${THING}から[^、。]{1,40}?[にへ]引っ?越し(?:ました|た)`, 'having'],
  [`${FROM_START}${THING}(?:ではなく|じゃなく|の代わりに)[^。]{1,40}?(?:使|にし|好き)`, 'use'],
  [`${FROM_START}${THING}より[^。]{1,40}?が(?:好き|好み|いい)`, 'choice'],
  [`${FROM_START}${THING}(?:のこと|の件|の話|について(?:言ったこと)?)[はを](?:もう)?忘れて(?!い|な|ま|し|た)`, 'any'],
  [`${FROM_START}${THING}[はを][^、。]{0,10}リストから(?:削除|消|外)`, 'plan'],
  [`リストから${THING}を(?:削除|消|外)`, 'plan'],
];
const PATTERNS = RULES.map(([pattern, sense]) => [new RegExp(pattern, 'u'), sense] as const);
const UNASSERTED = /^もし|(?:か|かな|かも(?:しれません|しれない)?|たら|なら)[。？?]?$|[？?]$|今も|今でも/;
const POINTER = /^(?:[こそあ][れの]|私|僕|わたし)/;

export const japanese: Language = {
  scratch:
    /^(?:(?:あ|いや|すみません|ごめん(?:なさい)?|やっぱり)、?)*(?:(?:今|さっき|先ほど)の(?:は|を|発言は)?(?:なし|無し|取り消|忘れて|撤回)|前言撤回)/,
  read(sentence) {
    if (!/\p{sc=Hiragana}/u.test(sentence) || UNASSERTED.test(sentence)) return [];
    return PATTERNS.flatMap(([pattern, sense]): Reading[] => {
      const { thing = '', context = '' } = pattern.exec(sentence)?.groups ?? {};
      const named = thing.replace(LEAD, '').trim();
      if (named === '' || POINTER.test(named) || /^(?:好き|興味)/.test(context)) return [];
      if (/^(?:使|必要|要|いり|いら)/.test(context)) return [{ sense: 'use', thing: named }];
      // A verb's ending changes with its tense.
      return [{ sense, thing: named, context: context.replace(/\p{sc=Hiragana}+$/u, '') }];
    });
  },
};
