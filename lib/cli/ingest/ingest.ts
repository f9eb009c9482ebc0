import { Conversion } from '../../memory/capture/intake/conversion.js';
import type { Finding } from '../../memory/capture/intake/finding.js';
import { isUnfinishedLine, type LeftOut, sumLeftOut, UNFINISHED_LINE } from '../../memory/capture/intake/left-out.js';
import { Owners } from '../../memory/capture/intake/owners.js';
import type { ApiClient } from '../api-client.js';
import type { CommonOptions } from '../options.js';
import type { ReportProgress } from '../progress.js';
import { say } from '../terminal.js';
import { Held, type InFile } from './held.js';
import { readLogs } from './read-logs.js';
import { type Skip, Skips } from './skips.js';
import type { Source } from './sources.js';
import { Upload, type Uploaded } from './upload.js';

export interface IngestOptions extends CommonOptions {
  readonly dryRun?: boolean;
  /** Default: the one that each file shows. */
  readonly format?: string;
  /** For input that names none. */
  readonly session?: string;
  /** Print nothing: the summary has it all. */
  readonly quiet?: boolean;
}

export interface FileSummary {
  readonly file: string;
  /** Null when it is in none that Somni reads. */
  readonly format: string | null;
  /** Those that were read, new or not. */
  readonly events: number;
  /** True when it gave no log, and nothing was wrong with it. */
  readonly noConversation: boolean;
  readonly leftOut: LeftOut;
}

export interface IngestSummary extends Uploaded {
  readonly skipped: Skip[];
  readonly leftOut: LeftOut;
  readonly files: FileSummary[];
  readonly dryRun: boolean;
}

/** Gives the part of a finding that is news, if any. */
export type Sieve = (found: Finding) => Finding | undefined;

/** What must wait is left in `carried`, if that is given. Without sources, all that it holds is sent or reported. */
export async function ingestSources(
  api: ApiClient,
  sources: readonly Source[],
  options: IngestOptions,
  report: ReportProgress,
  sieve: Sieve = (found) => found,
  carried?: Held,
): Promise<IngestSummary> {
  const tell = options.quiet ? () => undefined : say;
  const skips = new Skips(tell);
  const upload = new Upload(api, options, skips, report);
  const held = carried ?? new Held(new Owners(options.user !== undefined));

  const send = async (findings: readonly InFile[]): Promise<void> => {
    for (const { file, found } of findings) {
      if ('log' in found) await upload.add(file, found);
      else skips.add({ file, line: found.line, field: found.field, reason: found.reason });
    }
  };

  const ingestFile = async (source: Source): Promise<FileSummary> => {
    const file = source.name;
    const conversion = new Conversion(options.format, options.session ?? source.session, {
      owners: held.owners,
      isPartial: true,
    });
    held.begin(file);
    let [events, noConversation] = [0, true];
    for await (const read of readLogs(source, conversion)) {
      const isUnfinished = isUnfinishedLine(read, conversion.format);
      if (isUnfinished) conversion.leaveOut(UNFINISHED_LINE);
      else noConversation = false;
      if ('log' in read) events += read.log.events.length;
      if (held.keeps(file, read)) continue;
      if ('log' in read) await send(held.releasedBy(read));
      const found = sieve(read);
      if (!found) continue;
      if ('log' in found || !isUnfinished) await send([{ file, found }]);
      else tell(`${file}:${found.line}: ${found.reason}; it is read once its writer has finished it`);
    }
    await send(held.endOfFile());
    return { file, format: conversion.format ?? null, events, noConversation, leftOut: conversion.leftOut };
  };

  const files: FileSummary[] = [];
  for (const source of sources) files.push(await ingestFile(source));
  if (!carried || sources.length === 0) await send(held.releaseAll());
  const uploaded = await upload.finish();
  skips.sayWhatWasNotShown();
  const leftOut = sumLeftOut(files.map((file) => file.leftOut));
  return { ...uploaded, skipped: skips.all, leftOut, files, dryRun: !!options.dryRun };
}
