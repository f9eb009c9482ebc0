import { useEffectEvent, useLayoutEffect } from 'react';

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
  // A key must work from the moment that its button shows.
  useLayoutEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
