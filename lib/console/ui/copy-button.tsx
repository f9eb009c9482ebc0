import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from './toast.js';

export function CopyButton({ text }: { readonly text: string }): ReactNode {
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      toast('Copied.');
    } catch {
      // Browsers have no clipboard for a page that came over plain HTTP from another machine.
      toast('The browser refused to copy. Select the text, and copy it by hand.');
    }
  };
  return (
    <button type="button" className="button quiet" onClick={copy}>
      <Copy />
      Copy
    </button>
  );
}
