import type { CleanResult } from '../jobs/clean.js';
import { count } from '../views/format-value.js';
import { dim, lines, paragraphs, section, table } from './text.js';

const SHOWN_REMOVED = 20;

export function formatClean({ dryRun, builds, recordings, bytes, kept }: CleanResult): string {
  const rows = [
    ...builds.map(({ hash, bytes }) => ['build', hash, size(bytes)]),
    ...recordings.map(({ id, bytes }) => ['recordings of', id, size(bytes)]),
  ];
  const things = (builds: number, recordings: number) =>
    `${count(builds, 'build')} and ${count(recordings, 'file')} of recordings`;
  const left = `${dryRun ? 'Would keep' : 'Kept'} ${things(kept.builds, kept.recordings)}, and every record.`;
  if (rows.length + kept.builds + kept.recordings === 0) {
    return 'Removed nothing: there are no builds or recordings.';
  }
  if (rows.length === 0) {
    return `Removed nothing: all is recent or in use. ${left}\nTo free more, use --older-than DAYS or --all.`;
  }
  return paragraphs(
    section(
      `${dryRun ? 'Would remove' : 'Removed'} ${things(builds.length, recordings.length)}, ${size(bytes)} in all`,
      lines(
        table(rows.slice(0, SHOWN_REMOVED), [], [2]),
        rows.length > SHOWN_REMOVED && dim(`and ${rows.length - SHOWN_REMOVED} more`),
      ),
    ),
    left,
  );
}

function size(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
