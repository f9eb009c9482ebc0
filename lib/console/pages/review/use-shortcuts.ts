import { useEffect, useEffectEvent } from 'react';

/** Single keys, which rest while the person types or a dialog is open. */
export function useShortcuts(shortcuts: Readonly<Record<string, (() => void) | undefined>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, ctrlKey, metaKey, altKey, target } = event;
    const isTyping = target instanceof Element && target.matches('input, textarea, select');
    const shortcut = shortcuts[key.toLowerCase()];
    if (!shortcut || ctrlKey || metaKey || altKey || isTyping || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    shortcut();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
