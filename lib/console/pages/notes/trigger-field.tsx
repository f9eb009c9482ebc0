import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { backtestSentence } from '../../../wording/notes.js';
import { request } from '../../api/request.js';
import type { ShownNote } from '../../api/types.js';
import { useSpace } from '../../shell/space.js';
import { Field } from '../../ui/fields.js';
import { Notice, problemWords } from '../../ui/states.js';

const EXAMPLE = '{"tool": "shell", "when": [{"has": "rm -rf"}]}';

export function triggerIn(text: string | undefined): ShownNote['trigger'] {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    throw new Error(`The trigger is not JSON. One looks like ${EXAMPLE}`);
  }
}

/** Tries what is typed on the tool's earlier calls, so that a rule that is too wide shows before it is saved. */
export function TriggerField({ trigger, user }: Pick<ShownNote, 'trigger' | 'user'>): ReactNode {
  const { space } = useSpace();
  const [typed, setTyped] = useState('');
  const { data, error } = useQuery({
    queryKey: ['backtest', space, user, typed],
    queryFn: async () => {
      const body = {
        space,
        user,
        kind: 'pitfall',
        text: 'A trial of a trigger.',
        trigger: triggerIn(typed),
        dryRun: true,
      };
      return (await request<ShownNote>('POST', '/v1/notes', { body })).backtest ?? null;
    },
    enabled: typed.endsWith('}'),
  });
  return (
    <>
      <Field label="Trigger" hint="JSON. A call that meets it draws a warning.">
        <textarea
          name="trigger"
          className="mono"
          rows={3}
          spellCheck={false}
          placeholder={EXAMPLE}
          defaultValue={trigger && JSON.stringify(trigger)}
          required={Boolean(trigger)}
          onChange={({ target }) => setTyped(target.value.trim())}
        />
      </Field>
      <div role="status" className="small">
        {data && <Notice tone={data.succeeded > 0 ? 'warn' : 'plain'}>{backtestSentence(data)}</Notice>}
        {error && <p className="muted">{problemWords(error)}</p>}
      </div>
    </>
  );
}
