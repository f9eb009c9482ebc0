import { type ReactNode, useId, useState } from 'react';
import { leadsElsewhere, pathOf } from '../../../client/http.js';
import { counted } from '../../../wording/phrases.js';
import { useRights } from '../../access/rights.js';
import { useChange, useRead } from '../../api/queries.js';
import { request } from '../../api/request.js';
import type { Policy } from '../../api/types.js';
import { useSpace } from '../../shell/space.js';
import { Dialog } from '../../ui/dialog.js';
import { submitting, textOf } from '../../ui/fields.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded, Problem } from '../../ui/states.js';
import { toast } from '../../ui/toast.js';
import { capitalized } from '../../ui/words.js';
import { MODES, type PolicyField, type PolicyPart } from './policy-fields.js';

/** Clear of the noise of binary fractions. */
function scaled(value: number, by: number): number {
  return Number((value * by).toPrecision(12));
}

/** Only what was changed is sent, so that another admin's change of the rest stands. */
function changesIn(form: FormData, fields: readonly PolicyField[], policy: Policy): Partial<Policy> {
  const numbers = fields.map(({ name, unit }) => {
    const text = textOf(form, name);
    return [name, text === undefined ? null : scaled(Number(text), unit === '%' ? 0.01 : 1)] as const;
  });
  const typed = [...numbers, ['mode', textOf(form, 'mode') ?? policy.mode] as const];
  return Object.fromEntries(typed.filter(([name, value]) => value !== policy[name]));
}

/** What was typed and not saved, so that a look at another page loses nothing. By space and part. */
const drafts = new Map<string, Partial<Policy>>();

export function PolicyForm(part: PolicyPart): ReactNode {
  const { space } = useSpace();
  if (!leadsElsewhere(space)) return <PolicyEditor {...part} />;
  return <Empty title="This space's policy cannot be opened">Its name is dots alone, which a URL cannot hold.</Empty>;
}

function PolicyEditor({ hasMode, groups }: PolicyPart): ReactNode {
  const { space } = useSpace();
  const { govern, caller } = useRights();
  const path = pathOf('spaces', space);
  const query = useRead<Policy>(path);
  const fields = Object.values(groups).flat();
  const draftName = JSON.stringify([caller.tenant, caller.author, space, fields[0]?.name]);
  const [draft, setDraft] = useState(drafts.get(draftName) ?? {});
  const [discards, setDiscards] = useState(0);
  const [doubtful, setDoubtful] = useState<Partial<Policy>>();
  const keep = (changes: Partial<Policy>): void => {
    drafts.set(draftName, changes);
    setDraft(changes);
  };
  const discard = (): void => {
    keep({});
    save.reset();
    setDiscards(discards + 1);
  };
  const send = async (body: Partial<Policy>): Promise<string> => {
    await request('PATCH', path, { body });
    keep({});
    return 'Saved.';
  };
  const save = useChange((body: Partial<Policy>) => send(body).then(toast));
  const shortened = (changes: Partial<Policy>): PolicyField[] =>
    fields.filter(
      ({ name, asksToLower }) =>
        asksToLower && (changes[name] ?? Number.POSITIVE_INFINITY) < (query.data?.[name] ?? Number.POSITIVE_INFINITY),
    );
  const submit = (changes: Partial<Policy>): void => {
    if (Object.keys(changes).length === 0) toast('Nothing was changed.');
    else if (shortened(changes).length > 0) setDoubtful(changes);
    else if (!save.isPending) save.mutate(changes);
  };
  return (
    <>
      <Loaded query={query}>
        {(policy) => (
          <form
            className="narrow stack"
            onChange={({ currentTarget }) => keep(changesIn(new FormData(currentTarget), fields, policy))}
            onSubmit={submitting((form) => submit(changesIn(form, fields, policy)))}
          >
            <fieldset key={JSON.stringify([policy, discards])} className="stack" disabled={!govern}>
              {hasMode && <ModeChoice mode={draft.mode ?? policy.mode} />}
              {Object.entries(groups).map(([title, ofGroup]) => (
                <Card key={title} title={title} flush>
                  {ofGroup.map((field) => (
                    <NumberRow key={field.name} field={field} value={{ ...policy, ...draft }[field.name]} />
                  ))}
                </Card>
              ))}
            </fieldset>
            <Problem error={save.error} />
            {govern && (
              <div className="actions pinned">
                <button type="submit" className="button primary">
                  Save
                </button>
                {Object.keys(draft).length > 0 && (
                  <>
                    <button type="button" className="button" onClick={discard}>
                      Discard
                    </button>
                    <span className="muted">Not saved yet</span>
                  </>
                )}
              </div>
            )}
          </form>
        )}
      </Loaded>
      {doubtful && (
        <Dialog
          title={doubtful.maxNotes ? 'Keep fewer notes?' : 'Keep these for less time?'}
          confirm="Save"
          danger
          act={() => send(doubtful)}
          onClose={() => setDoubtful(undefined)}
        >
          <p>
            {doubtful.maxNotes
              ? 'The next dream archives those past the limit. They can be restored only one by one.'
              : 'The next dream deletes what is older, and that cannot be undone.'}
          </p>
          <ul>
            {shortened(doubtful).map(({ name, label, unit }) => (
              <li key={name} className="strong">
                {label}: {counted(doubtful[name] ?? 0, unit.slice(0, -1))}
              </li>
            ))}
          </ul>
        </Dialog>
      )}
    </>
  );
}

function ModeChoice({ mode }: Pick<Policy, 'mode'>): ReactNode {
  return (
    <Card title="Mode" flush>
      <div role="radiogroup" aria-label="Mode">
        {Object.entries(MODES).map(([name, about]) => (
          <label key={name} className="row choice">
            <input type="radio" name="mode" value={name} defaultChecked={name === mode} />
            <span className="strong">{capitalized(name)}</span>
            <span className="muted">{about}</span>
          </label>
        ))}
      </div>
    </Card>
  );
}

function NumberRow({ field, value }: { readonly field: PolicyField; readonly value: number | null }): ReactNode {
  const { name, label, about, unit, min = 0, max, none } = field;
  const id = useId();
  return (
    <div className="row spread">
      <div>
        <label htmlFor={id}>{label}</label>
        {about && <p className="muted small">{about}</p>}
      </div>
      <span className="amount">
        <input
          {...{ id, name, min, max }}
          type="number"
          step={unit === '%' || unit === 'USD' ? 'any' : 1}
          defaultValue={value === null ? '' : scaled(value, unit === '%' ? 100 : 1)}
          placeholder={none}
          required={!none}
          aria-describedby={`${id}-unit`}
        />
        <span id={`${id}-unit`} className="muted small">
          {unit}
        </span>
      </span>
    </div>
  );
}
