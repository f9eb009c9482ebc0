import { Eye, Moon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useChange } from '../../api/queries.js';
import { request } from '../../api/request.js';
import type { Dream } from '../../api/types.js';
import { useLinks } from '../../shell/links.js';
import { useSpace } from '../../shell/space.js';
import { Problem } from '../../ui/states.js';

/** Either goes to the new dream's page, which shows its progress. */
export function DreamButtons(): ReactNode {
  const { space } = useSpace();
  const links = useLinks();
  const navigate = useNavigate();
  const start = useChange(async (dryRun: boolean) => {
    const { id } = await request<Dream>('POST', '/v1/dreams', { body: { space, dryRun: dryRun || undefined } });
    navigate(links.dream(id));
  });
  const previewHint = 'Shows what a dream would change, and changes nothing. A model, if one is set, is really called.';
  return (
    <>
      <Problem error={start.error} />
      <button
        type="button"
        className="button"
        title={previewHint}
        disabled={start.isPending}
        onClick={() => start.mutate(true)}
      >
        <Eye />
        Preview
      </button>
      <button type="button" className="button primary" disabled={start.isPending} onClick={() => start.mutate(false)}>
        <Moon />
        Dream now
      </button>
    </>
  );
}
