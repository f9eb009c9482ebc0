import type { ReactNode } from 'react';
import { useRights } from '../../access/rights.js';
import type { NoteKind, ShownNote } from '../../api/types.js';
import { Field, listOf, Options, textOf } from '../../ui/fields.js';

type Content = Partial<Pick<ShownNote, 'text' | 'tags' | 'fix' | 'trigger' | 'action'>>;

const TRIGGER_EXAMPLE = '{"tool": "shell", "when": [{"has": "rm -rf"}]}';

export function NoteFields({ kind, note = {} }: { readonly kind: NoteKind; readonly note?: Content }): ReactNode {
  const { review } = useRights();
  const { text, tags, fix, trigger, action = 'advise' } = note;
  return (
    <>
      <Field label="Text">
        <textarea name="text" rows={3} maxLength={2000} defaultValue={text} required />
      </Field>
      {kind === 'pitfall' && (
        <>
          <Field label="Fix">
            <input name="fix" defaultValue={fix} required={Boolean(fix)} autoComplete="off" />
          </Field>
          <Field label="Trigger" hint="JSON. A call that meets it draws a warning.">
            <textarea
              name="trigger"
              className="mono"
              rows={3}
              spellCheck={false}
              placeholder={TRIGGER_EXAMPLE}
              defaultValue={trigger && JSON.stringify(trigger)}
              required={Boolean(trigger)}
            />
          </Field>
          {review && (
            <Field label="Its warning">
              <select name="action" defaultValue={action}>
                <Options names={{ advise: 'Advises', block: 'Blocks the call' }} />
              </select>
            </Field>
          )}
        </>
      )}
      <Field label="Tags" hint="With commas between them.">
        <input name="tags" defaultValue={tags?.join(', ')} autoComplete="off" />
      </Field>
    </>
  );
}

/** Only what the person changed: new words drop what was drawn from the old ones. */
export function changedContent(form: FormData, note: Content = {}): Content {
  const trigger = triggerIn(textOf(form, 'trigger'));
  const tags = textOf(form, 'tags') ?? '';
  const typed = {
    // A form sends line breaks as CRLF.
    text: textOf(form, 'text')?.replaceAll('\r\n', '\n') ?? '',
    fix: textOf(form, 'fix'),
    trigger,
    // A tag may hold a comma, which only an untouched field keeps.
    tags: tags === (note.tags ?? []).join(', ') ? undefined : listOf(tags),
  };
  const changed = Object.entries(typed).filter(
    ([name, value]) => value !== undefined && JSON.stringify(value) !== JSON.stringify(note[name as keyof Content]),
  );
  const action = textOf(form, 'action');
  // Left unsaid, a reviewer's rule would block.
  const saysAction = trigger && action && (changed.length > 0 || action !== note.action);
  return Object.fromEntries(saysAction ? [...changed, ['action', action]] : changed);
}

function triggerIn(text: string | undefined): Content['trigger'] {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw new Error(`The trigger is not JSON. One looks like ${TRIGGER_EXAMPLE}`);
  }
}
