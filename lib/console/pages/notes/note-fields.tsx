import type { ReactNode } from 'react';
import { useRights } from '../../access/rights.js';
import type { NoteKind, ShownNote } from '../../api/types.js';
import { Field, listOf, Options, textOf } from '../../ui/fields.js';
import { TriggerField, triggerIn } from './trigger-field.js';

type Content = Partial<Pick<ShownNote, 'text' | 'tags' | 'fix' | 'trigger' | 'action'>>;

export function NoteFields({
  kind,
  note = {},
}: {
  readonly kind: NoteKind;
  readonly note?: Content & { readonly user?: string };
}): ReactNode {
  const { review } = useRights();
  const { text, tags, fix, trigger, user, action = 'advise' } = note;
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
          <TriggerField trigger={trigger} user={user} />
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
