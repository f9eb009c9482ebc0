import { Upload } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { Link } from 'react-router';
import { size } from '../../../wording/amounts.js';
import { counted } from '../../../wording/phrases.js';
import { useRights } from '../../access/rights.js';
import { useChange } from '../../api/queries.js';
import type { Receipt, SpaceSummary } from '../../api/types.js';
import { withQuery } from '../../shell/links.js';
import { readSpaces, useSpace } from '../../shell/space.js';
import { type Closable, Dialog } from '../../ui/dialog.js';
import { Field, idOf } from '../../ui/fields.js';
import { Notice, Problem } from '../../ui/states.js';
import { UserInput } from '../../ui/suggesting-inputs.js';
import { pendingWords } from '../dreams/dream-words.js';
import { type Import, ImportReport } from './import-report.js';
import { sendFile } from './send-file.js';

const SPACES_SHOWN = 5;

interface Destination {
  readonly space: string;
  readonly user?: string;
}

export function LogDrop(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [chosen, setChosen] = useState<File[]>([]);
  const [imports, setImports] = useState<readonly Import[]>([]);
  const isOver = useDrop(setChosen);
  const sending = useChange(async ({ files, to }: { files: readonly File[]; to: Destination }) => {
    const before = await readSpaces();
    const done: Import[] = [];
    for (const file of files) {
      const receipts: Receipt[] = [];
      const report = (): void => setImports([...done, { name: file.name, receipts: [...receipts] }]);
      report();
      const error = await sendFile(file, to, (receipt) => receipts.push(receipt) && report()).then(
        () => undefined,
        (error: Error) => error,
      );
      done.push({ name: file.name, receipts, error, isDone: true });
      setImports([...done]);
    }
    // A log may name a space of its own, and a receipt does not say which.
    return (await readSpaces()).filter(
      ({ space, pending }) => pending > (before.find((was) => was.space === space)?.pending ?? 0),
    );
  });
  return (
    <>
      <div className={`drop ${isOver ? 'over' : ''}`}>
        <Upload />
        <span>
          <span className="strong">Drop a log file to import it.</span>{' '}
          <span className="muted">Somni, OpenAI, Anthropic, LangChain, OpenTelemetry, Claude Code and more.</span>
        </span>
        <button type="button" className="button" disabled={sending.isPending} onClick={() => picker.current?.click()}>
          Choose files
        </button>
        <input
          ref={picker}
          type="file"
          aria-label="Log files"
          multiple
          hidden
          onChange={({ target }) => {
            setChosen([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </div>
      {chosen.length > 0 && !sending.isPending && (
        <ImportDialog
          files={chosen}
          send={(to) => sending.mutate({ files: chosen, to })}
          onClose={() => setChosen([])}
        />
      )}
      <div className="stack tight" role="status">
        {imports.map((done) => (
          <ImportReport key={done.name} {...done} />
        ))}
      </div>
      <Problem error={sending.error} />
      {sending.data?.slice(0, SPACES_SHOWN).map((summary) => (
        <NextStep key={summary.space} {...summary} />
      ))}
    </>
  );
}

/** The whole window takes the drop, as a browser would otherwise leave the console to show a file that missed. */
function useDrop(take: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') take([...event.dataTransfer.files]);
  });
  useEffect(() => {
    const stopper = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: stopper.signal });
    return () => stopper.abort();
  }, []);
  return isOver;
}

function ImportDialog({
  files,
  send,
  onClose,
}: Closable & { readonly files: readonly File[]; send(to: Destination): void }): ReactNode {
  const { space } = useSpace();
  const { caller } = useRights();
  const act = async (form: FormData): Promise<undefined> =>
    void send({ space: idOf(form, 'space') ?? space, user: idOf(form, 'user') });
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  return (
    <Dialog
      title={`Import ${files.length === 1 ? files[0]?.name : counted(files.length, 'file')}?`}
      confirm="Import"
      act={act}
      onClose={onClose}
    >
      <p className="muted">
        {size(bytes)}. Secrets and identifiers are masked on arrival, and nothing is stored twice. A log that names its
        own space or user keeps it.
      </p>
      <Field label="Space">
        <input name="space" defaultValue={space} maxLength={200} required />
      </Field>
      {caller.user === undefined && (
        <Field label="User" hint="With none, all that is said in it can be recalled for every user of the space.">
          <UserInput name="user" />
        </Field>
      )}
    </Dialog>
  );
}

function NextStep({ space, pending }: SpaceSummary): ReactNode {
  const { oversee } = useRights();
  const action = oversee && (
    <Link className="button" to={withQuery('/dreams', { space })}>
      Go to its dreams
    </Link>
  );
  return (
    <Notice tone="accent" action={action}>
      Space <Link to={withQuery('/sessions', { space })}>{space}</Link>: {pendingWords(pending)}
    </Notice>
  );
}
