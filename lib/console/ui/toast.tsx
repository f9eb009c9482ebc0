import { type ReactNode, useEffect, useState } from 'react';

const SHOWN_MS = 6000;

let show: (message: { text: string }) => void = () => undefined;

/** Says briefly that something was done. */
export function toast(text: string): void {
  show({ text });
}

export function Toasts(): ReactNode {
  const [message, setMessage] = useState<{ text: string }>();
  useEffect(() => {
    show = setMessage;
    const timer = message && setTimeout(() => setMessage(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div className="toasts" role="status">
      {message && <p>{message.text}</p>}
    </div>
  );
}
