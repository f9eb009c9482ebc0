import { type ChangeEvent, type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useUrlState } from '../shell/url-state.js';
import { Options } from './fields.js';

const TYPING_PAUSE_MS = 200;

interface Bound {
  readonly value: string;
  onChange(event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>): void;
}

/** The props of a field whose value is a parameter of the URL, which follows once the typing pauses. */
export function useUrlField(name: string): Bound {
  const [url, setUrl] = useUrlState();
  const [draft, setDraft] = useState<string>();
  const settle = useEffectEvent((value: string) => {
    setUrl({ [name]: value });
    setDraft(undefined);
  });
  useEffect(() => {
    if (draft === undefined) return undefined;
    const timer = setTimeout(() => settle(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  return { value: draft ?? url[name] ?? '', onChange: ({ target }) => setDraft(target.value) };
}

export function TextFilter({
  name,
  label,
  ...input
}: ComponentProps<'input'> & { readonly name: string; readonly label: string }): ReactNode {
  return (
    <input type="search" aria-label={label} placeholder={label} autoComplete="off" {...useUrlField(name)} {...input} />
  );
}

interface ChoiceProps {
  readonly name: string;
  readonly label: string;
  /** The empty value is the default. */
  readonly names: Readonly<Record<string, string>>;
}

export function ChoiceFilter({ name, label, names }: ChoiceProps): ReactNode {
  const [url, setUrl] = useUrlState();
  return (
    <select aria-label={label} value={url[name] ?? ''} onChange={({ target }) => setUrl({ [name]: target.value })}>
      <Options names={names} />
    </select>
  );
}

export function ClearFilters({ names }: { readonly names: readonly string[] }): ReactNode {
  const [, setUrl] = useUrlState();
  const clear = (): void => setUrl(Object.fromEntries(names.map((name) => [name, undefined])));
  return (
    <button type="button" className="button" onClick={clear}>
      Clear the filters
    </button>
  );
}
