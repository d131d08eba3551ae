import path from 'node:path';
import type { Problem } from '../base/files/errors';
import { entriesOf, Folder, statOf } from '../base/files/folder';
import { sha256 } from '../base/files/hash';
import { asFields, asName } from '../base/files/values';
import { JOURNAL_FILE } from '../records/harbor/discover';

// No reviewer's file name holds an `@`.
export const IMPORT_JOURNAL = 'review.@import.jsonl';
export const JUDGE_JOURNAL = 'review.@judge.jsonl';

function slugOf(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z\d_-]+/g, '-')
    .slice(0, 40);
}

/** A name that is not its own slug gets a hash, so that no two share a file, even where case is ignored. */
export function journalFileName(reviewer: string): string {
  const slug = slugOf(reviewer);
  return slug === reviewer ? `review.${slug}.jsonl` : `review.${slug}.${sha256(reviewer).slice(0, 12)}.jsonl`;
}

export function jobIdOf(jobFolder: string): string | undefined {
  const id = asName(asFields(new Folder(jobFolder).json('result.json', [])).id);
  return id && /^[\da-f-]{36}$/.test(id) ? id : undefined;
}

export const foldersIn = (root: string): string[] => entriesOf(root).map(({ name }) => path.join(root, name));

/**
 * A job's subfolders in a place that serves many jobs: those that are there, and the name for a new one. They go by
 * Harbor's job id, which survives moving the job, or by the path where there is none.
 */
export function subfoldersFor(jobFolder: string, root: string): { found: string[]; fresh: string } {
  const keys = [jobIdOf(jobFolder) ?? [], jobFolder].flat().map((key) => sha256(key).slice(0, 12));
  return {
    found: foldersIn(root).filter((folder) => keys.some((key) => folder.endsWith(`.${key}`))),
    fresh: path.join(root, `${slugOf(path.basename(jobFolder))}.${keys[0] ?? ''}`),
  };
}

/** A folder that is there but cannot be listed may hold any journal, and is reported. */
export function journalsIn(folder: string, problems?: Problem[]): string[] {
  return entriesOf(folder, problems).flatMap(({ name }) => (JOURNAL_FILE.test(name) ? path.join(folder, name) : []));
}

/** With a mistyped name, every job would pass for one that nobody has reviewed. */
export function whyNoReviewDir(folder: string): Problem[] {
  const problems: Problem[] = [];
  entriesOf(folder, problems);
  if (statOf(folder)?.isDirectory()) return problems;
  return [{ file: folder, message: 'is given as the place for journals, but is no folder; check its spelling' }];
}
