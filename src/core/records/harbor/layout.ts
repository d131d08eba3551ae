import type { Dirent } from 'node:fs';
import path from 'node:path';
import type { Problem } from '../../base/files/errors';
import { entriesOf, type Folder } from '../../base/files/folder';
import { LIMITS } from '../../base/files/limits';
import type { TrialSummary } from './model';

/** The agent under review could write here, so nothing inside is ever taken for a trial or a journal. */
export const TRIAL_SUBFOLDERS = new Set(
  'agent artifacts verifier steps user-agent seats attempts agent-logs panes sessions'.split(' '),
);

/** The names of what a trial holds, shallowest first. */
export interface Layout {
  /** All but the verifier's. */
  files: string[];
  verifierFolders: string[];
  /** The folders that could not be listed, and the first one that the limit left out. */
  unlisted: Problem[];
}

/** Collected artifacts can be a whole project, where only a stray trajectory near the top is of interest. */
const ARTIFACT_FOLDERS = 50;

export const isArtifact = (name: string): boolean => /(?:^|\/)artifacts(?:\/|$)/.test(name);

/** A log that the agent or its harness wrote, in Harbor's layout or Terminal-Bench 1's. */
export const isAgentFile = (name: string): boolean =>
  /(?:^|\/)(?:agent|user-agent|agent-logs)\/|^(?:panes\/post-agent|sessions\/agent|commands)\.\w+$/.test(name) &&
  !isArtifact(name);

export const mayBeText = (name: string): boolean =>
  !/\.(?:png|jpe?g|gif|webp|wav|mp[34]|webm|ogg|pdf|zip|gz|zst|tar|db|sqlite3?(?:-\w+)?|pyc|so|bin)$/i.test(name);

/** Links to folders are followed only at the top, and there only inside the trial, so the walk cannot loop. */
export function layoutOf(trial: TrialSummary, folder: Folder): Layout {
  const layout: Layout = { files: [], verifierFolders: [], unlisted: [] };
  // A folder that is a trial only by its content may be a project that also holds jobs.
  const isAllOwn = trial.hasResult || trial.config !== undefined;
  const pending: { name: string; isLink?: boolean }[] = [{ name: '' }];
  const entriesIn = (name: string, isLink?: boolean): Dirent[] => {
    const refusals: Problem[] = [];
    const entries = isLink ? folder.entries(name, refusals) : entriesOf(path.join(folder.root, name), refusals);
    for (const { message } of refusals)
      layout.unlisted.push({ file: name || '.', message: `${message}; not looked through` });
    return entries;
  };
  let [listed, artifacts] = [0, 0];
  for (const { name: parent, isLink } of pending) {
    if (isArtifact(parent) ? ++artifacts > ARTIFACT_FOLDERS : ++listed > LIMITS.listedFolders) {
      if (!isArtifact(parent) && listed === LIMITS.listedFolders + 1)
        layout.unlisted.push({
          file: parent,
          message: `is past the limit of ${LIMITS.listedFolders} folders; not looked through`,
        });
      continue;
    }
    for (const entry of entriesIn(parent, isLink)) {
      const name = parent ? `${parent}/${entry.name}` : entry.name;
      const isKnown = TRIAL_SUBFOLDERS.has(name);
      if (!entry.isDirectory() && !(isKnown && entry.isSymbolicLink())) layout.files.push(name);
      else if (entry.name === 'verifier' && !isArtifact(name) && !isAgentFile(name)) {
        layout.verifierFolders.push(name);
        // Only to learn whether it can be listed.
        entriesIn(name, entry.isSymbolicLink());
      } else if ((parent || isAllOwn || isKnown) && !/^(?:\.git|node_modules)$/.test(entry.name))
        pending.push({ name, isLink: entry.isSymbolicLink() });
    }
  }
  return layout;
}
