import { type KeyboardEvent, type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { useChange } from '../api/queries.js';
import { submitting } from './fields.js';
import { Problem } from './states.js';
import { toast } from './toast.js';

export interface Closable {
  onClose(): void;
}

interface DialogProps extends Closable {
  readonly title: string;
  /** The words of the button that does it. */
  readonly confirm: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  /** Does it, and may give a sentence that says so. If it throws, the dialog stays with all that was typed. */
  act(form: FormData): Promise<string | undefined>;
  readonly children: ReactNode;
}

/** Asks before a change. It is open for as long as it is rendered. */
export function Dialog({ title, confirm, danger, disabled, act, onClose, children }: DialogProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const change = useChange(async (form: FormData) => {
    const said = await act(form);
    if (said) toast(said);
    onClose();
  });
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);
  const isBlocked = disabled || change.isPending;
  const submitOnControlEnter = ({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLFormElement>): void => {
    if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <form
        className="stack"
        onSubmit={submitting((form) => isBlocked || change.mutate(form))}
        onKeyDown={submitOnControlEnter}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <Problem error={change.error} />
        <div className="actions end">
          <button type="button" className="button" onClick={onClose}>
            {change.isPending ? 'Close' : 'Cancel'}
          </button>
          <button type="submit" className={`button ${danger ? 'danger' : 'primary'}`} disabled={isBlocked}>
            {change.isPending ? 'Working…' : confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface OpenerProps {
  readonly label: ReactNode;
  readonly className?: string;
  readonly children: (props: Closable) => ReactNode;
}

/** A button and the dialog that it opens. */
export function Opener({ label, className = '', children }: OpenerProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className={`button ${className}`} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && children({ onClose: () => setOpen(false) })}
    </>
  );
}
