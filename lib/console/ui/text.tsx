// Stored text only ever becomes text nodes. It is never read as HTML or as Markdown, and makes no link.
import { diffWords } from 'diff';
import { Fragment, type ReactNode } from 'react';
import { spansOf } from './spans.js';

/** Two texts further apart than this many words read better whole. */
const MAX_EDITS = 40;

/** Evidence, with its masks and these quotes marked. */
export function Marked({ text, quotes }: { readonly text: string; readonly quotes?: readonly string[] }): ReactNode {
  return spansOf(text, quotes).map(({ start, text, isMask, isQuoted }) => {
    const content = isMask ? (
      <span className="mask" title="Masked by the sanitizer">
        {text}
      </span>
    ) : (
      text
    );
    return isQuoted ? <mark key={start}>{content}</mark> : <Fragment key={start}>{content}</Fragment>;
  });
}

/** A note's words, with the names that it puts in backticks set as code. */
export function Prose({ text }: { readonly text: string }): ReactNode {
  return (
    <bdi className="prose">
      {[...text.matchAll(/`([^`\n]+)`|[^`]+|`/g)].map(({ 0: plain, 1: code, index }) =>
        code ? <code key={index}>{code}</code> : <Marked key={index} text={plain} />,
      )}
    </bdi>
  );
}

export function Reworded({ before, after }: { readonly before: string; readonly after: string }): ReactNode {
  if (before === after) return <Prose text={after} />;
  const parts = diffWords(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  let start = 0;
  return (
    <bdi className="prose">
      {parts.map(({ value, added, removed }) => {
        const Tag = added ? 'ins' : removed ? 'del' : Fragment;
        start += value.length;
        return <Tag key={start}>{value}</Tag>;
      })}
    </bdi>
  );
}
