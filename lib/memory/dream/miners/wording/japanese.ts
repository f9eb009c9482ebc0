import { ANY_WORD, type Condition } from '../../../notes/trigger.js';
import type { Remedy } from '../pitfalls/remedy.js';
import { code, NAMES_SHOWN } from './code.js';
import type { Culprit, Phrasebook } from './phrasebook.js';

export const japanese: Phrasebook = {
  remedy,
  sentence: (text) => `${text}。`,
  pitfall: (tool, culprit, error, fix) => {
    const subject = subjectOf(culprit);
    return subject
      ? `${tool} では${subject}は「${error}」で失敗するため、${fix}。`
      : `${tool} が「${error}」で失敗したら、${fix}。`;
  },
  unknownName: (name, nearest) =>
    ` ${code(name)} は未知の名前です。${nearest ? `最も近いのは ${code(nearest)} です。` : ''}`,
  procedure: (task, steps, fallback) => {
    const order = steps.map((calls) => calls.map(code).join(' と ') + (calls.length > 1 ? '（並行可）' : ''));
    return `「${task}」のようなタスクでは、${order.join('、')} の順で成功している。${fallback ? `代替策：${fallback}` : ''}`;
  },
  lessonLead: '教訓：',
  episode: ({ goal, failed, answer, expected, remark, worked }) =>
    [
      `${failed ? '失敗' : '成功'}:「${goal}」。`,
      expected && `正解は${answer ? ` ${answer} ではなく` : ''} ${expected}。`,
      remark && `評価は「${remark}」。`,
      worked && `成功した方法は ${worked}。`,
    ].join(''),
};

function anyOf(items: readonly string[]): string {
  return `${items.slice(0, NAMES_SHOWN).map(code).join('、')}${items.length > NAMES_SHOWN ? ' など' : ' '}`;
}

function subjectOf({ names, context, guessed, shape }: Culprit): string | undefined {
  if (guessed) return `推測した名前${guessed.length > 0 ? `(${anyOf(guessed).trim()})` : ''}`;
  if (shape?.unlessAfter)
    return ` ${code(String(shape.unlessAfter))} より前の${shape.when?.map(describe).join('、') ?? ''}呼び出し`;
  if (shape?.when) return ` ${shape.when.map(describe).join('、')}呼び出し`;
  if (!names || !context) return names && ` ${anyOf(names)}`;
  return ` ${anyOf(context.phrases)}${{ as: 'の形の', with: 'と一緒に使う', except: '以外の' }[context.kind]} ${anyOf(names)}`;
}

function describe({
  field = 'input',
  has,
  lacks,
  equals,
  startsWith,
  missing,
  above,
  below,
  unbalanced,
}: Condition): string {
  if (unbalanced) return '括弧が対応していない';
  if (Array.isArray(has)) return `${has.map(code).join(' の後に ')} がある`;
  if (has?.endsWith(ANY_WORD)) return `${code(has.replace(ANY_WORD, '').trim())} の後に続きがある`;
  if (has !== undefined) return `${code(has)} を含む`;
  if (lacks !== undefined) return `${code(lacks)} のない`;
  if (missing !== undefined) return `${code(field)} の${missing ? 'ない' : 'ある'}`;
  if (startsWith !== undefined) return `${code(field)} が ${code(startsWith)} で始まる`;
  if (above !== undefined || below !== undefined)
    return `${code(field)} が ${above === undefined ? `${below} 未満の` : `${above} を超える`}`;
  return `${code(field)} が ${code(String(equals))} の`;
}

function remedy(it: Remedy): string {
  switch (it.do) {
    case 'use':
      return `代わりに ${anyOf(it.names)}を使う`;
    case 'take-from':
      return `${anyOf(it.names)}から取る`;
    case 'look-up':
      return `先に ${code(it.text)} などで正しいものを調べる`;
    case 'first':
      return `先に ${code(it.text)} を実行する`;
    case 'example':
      return `${code(it.text)} のように書く`;
    case 'add':
      return `${code(it.text)} を加える`;
    case 'drop':
      return `${code(it.text)} を外す`;
    case 'replace':
      return `${code(it.text)} の代わりに ${code(it.by)} と書く`;
    case 'set':
      return `${code(it.field)} を ${code(it.text)} にする`;
    case 'prefix':
      return `${code(it.text)} で始まる ${code(it.field)} を使う`;
    case 'change':
      return `${anyOf(it.fields)}を変えて再試行する`;
    case 'split':
      return '部分ごとに分けて呼び出す';
    case 'balance':
      return '括弧を対応させ、途中で切れていないか確かめる';
    case 'verify':
      return '先に正しい名前を調べる';
    case 'shorten':
      return '呼び出しを小さくする';
    case 'retry':
      return '同じ呼び出しを再試行する';
    case 'avoid':
      return '別の方法を使う';
  }
}
