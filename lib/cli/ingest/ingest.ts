import { Conversion } from '../../memory/capture/intake/conversion.js';
import type { Finding } from '../../memory/capture/intake/finding.js';
import { isUnfinishedLine, type LeftOut, sumLeftOut, UNFINISHED_LINE } from '../../memory/capture/intake/left-out.js';
import type { ApiClient } from '../api-client.js';
import type { CommonOptions } from '../options.js';
import type { ReportProgress } from '../progress.js';
import { say } from '../terminal.js';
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

export async function ingestSources(
  api: ApiClient,
  sources: readonly Source[],
  options: IngestOptions,
  report: ReportProgress,
  sieve: Sieve = (found) => found,
): Promise<IngestSummary> {
  const tell = options.quiet ? () => undefined : say;
  const skips = new Skips(tell);
  const upload = new Upload(api, options, skips, report);

  const ingestFile = async (source: Source): Promise<FileSummary> => {
    const file = source.name;
    const conversion = new Conversion(options.format, options.session ?? source.session);
    let [events, noConversation] = [0, true];
    for await (const read of readLogs(source, conversion)) {
      const isUnfinished = isUnfinishedLine(read, conversion.format);
      if (isUnfinished) conversion.leaveOut(UNFINISHED_LINE);
      else noConversation = false;
      if ('log' in read) events += read.log.events.length;
      const found = sieve(read);
      if (!found) continue;
      if ('log' in found) await upload.add(file, found);
      else if (isUnfinished) tell(`${file}:${found.line}: ${found.reason}; it is read once its writer has finished it`);
      else skips.add({ file, line: found.line, field: found.field, reason: found.reason });
    }
    return { file, format: conversion.format ?? null, events, noConversation, leftOut: conversion.leftOut };
  };

  const files: FileSummary[] = [];
  for (const source of sources) files.push(await ingestFile(source));
  const uploaded = await upload.finish();
  skips.sayWhatWasNotShown();
  const leftOut = sumLeftOut(files.map((file) => file.leftOut));
  return { ...uploaded, skipped: skips.all, leftOut, files, dryRun: !!options.dryRun };
}
