import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { renderWarnings } from '../../../client/warnings.js';
import { decimal } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import type { Check } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useUrlState } from '../../shell/url-state.js';
import { Badge } from '../../ui/badge.js';
import { CopyButton } from '../../ui/copy-button.js';
import { Field, listOf } from '../../ui/fields.js';
import { useUrlField } from '../../ui/filters.js';
import { Card } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { ToolInput } from '../../ui/suggesting-inputs.js';
import { Prose } from '../../ui/text.js';
import { AsUser, useTrial } from './trial.js';

/** What is not JSON is sent as the text that it is. */
function inputOf(text: string): { value: unknown; isText: boolean } {
  try {
    return { value: text.trim() ? JSON.parse(text) : {}, isText: false };
  } catch {
    return { value: text, isText: true };
  }
}

export function CallTrial(): ReactNode {
  const [{ tool, input = '', after, error }] = useUrlState();
  const { value, isText } = inputOf(input);
  const trial = useTrial<Check>('/v1/check', tool ? { tool, input: value, after: listOf(after), error } : undefined);
  return (
    <>
      <div className="card padded trial-form">
        <div className="stack">
          <Field label="Tool">
            <ToolInput placeholder="sql" {...useUrlField('tool')} />
          </Field>
          <Field
            label="Input"
            hint={isText ? 'This is not JSON, so it is checked as plain text.' : 'JSON, as the agent would send it.'}
          >
            <textarea
              className="mono"
              rows={5}
              spellCheck={false}
              placeholder='{"query": "SELECT 1"}'
              {...useUrlField('input')}
            />
          </Field>
        </div>
        <div className="stack">
          <AsUser />
          <Field label="Earlier calls">
            <input placeholder="Tools’ names, with commas" autoComplete="off" {...useUrlField('after')} />
          </Field>
          <Field label="Error">
            <input placeholder="To ask for fixes after a failure" autoComplete="off" {...useUrlField('error')} />
          </Field>
        </div>
      </div>
      {tool ? (
        <Loaded query={trial}>{(check) => <Answer check={check} isBusy={trial.isFetching} />}</Loaded>
      ) : (
        <Empty title="Name a tool">
          You will see the warning that its call would draw, and the pitfalls that it does not meet.
        </Empty>
      )}
    </>
  );
}

function Answer({
  check: { warnings, explanation },
  isBusy,
}: {
  readonly check: Check;
  readonly isBusy: boolean;
}): ReactNode {
  const links = useLinks();
  const { warnings: reasons = [], leftOut = [], pitfalls = 0 } = explanation ?? {};
  const rendered = renderWarnings(warnings);
  const nothing =
    pitfalls > 0
      ? `The call meets none of this tool’s ${counted(pitfalls, 'pitfall')}.`
      : 'No pitfall is known for this tool. Its name must match exactly.';
  const row = (note: string, text: string, why: string, meta?: ReactNode): ReactNode => (
    <li key={note} className="row">
      <Link className="row-link" to={links.note(note)}>
        <Prose text={text} />
      </Link>
      {meta && <p className="meta">{meta}</p>}
      <p className="why">
        <Prose text={why} />
      </p>
    </li>
  );
  return (
    <div className="columns even" aria-busy={isBusy}>
      <Card
        title="Warning"
        aside={
          <>
            <span role="status">{counted(warnings.length, 'warning')}</span>
            {rendered && <CopyButton text={rendered} />}
          </>
        }
        flush
      >
        {rendered ? <pre className="exact">{rendered}</pre> : <Empty title="The call would pass">{nothing}</Empty>}
      </Card>
      <div className="stack">
        {warnings.length > 0 && (
          <Card title="Why each warning is there" flush>
            <ul>
              {warnings.map(({ note, text, action, confidence, retry }) =>
                row(
                  note,
                  text,
                  reasons.find((why) => why.note === note)?.reasons.join(' ') ?? '',
                  <>
                    <Badge tone={action === 'block' ? 'bad' : 'warn'}>
                      {action === 'block' ? 'Blocks' : 'Advises'}
                    </Badge>
                    <span>
                      confidence {decimal(confidence)}
                      {retry && ' · an identical retry passes'}
                    </span>
                  </>,
                ),
              )}
            </ul>
          </Card>
        )}
        <Card title="Left out" flush>
          {leftOut.length === 0 && <p className="row muted">The tool has no other pitfall.</p>}
          <ul>{leftOut.map(({ note, text, reason }) => row(note, text, reason))}</ul>
        </Card>
      </div>
    </div>
  );
}
