import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, type SubmitEvent, useId } from 'react';

interface FieldProps {
  readonly label: string;
  readonly hint?: ReactNode;
  readonly children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <span id={`${id}-hint`} className="muted small">
          {hint}
        </span>
      )}
    </div>
  );
}

export function Checkbox({ label, ...input }: ComponentProps<'input'> & { readonly label: string }): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" {...input} />
      {label}
    </label>
  );
}

export function ReasonField(): ReactNode {
  return (
    <Field label="Reason" hint="Optional. It is kept in the audit.">
      <input name="reason" maxLength={500} autoComplete="off" />
    </Field>
  );
}

/** One option for each value, under its name. */
export function Options({ names }: { readonly names: Readonly<Record<string, string>> }): ReactNode {
  return Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
}

export function submitting(use: (form: FormData) => void): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    use(new FormData(event.currentTarget));
  };
}

/** A blank field gives nothing. */
export function textOf(form: FormData, name: string): string | undefined {
  return String(form.get(name) ?? '').trim() || undefined;
}

/** Ids are compared exactly, so they keep their spaces. */
export function idOf(form: FormData, name: string): string | undefined {
  return String(form.get(name) ?? '') || undefined;
}

export function listOf(text: string | undefined): string[] {
  return (text ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
