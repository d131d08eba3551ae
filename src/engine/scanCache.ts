import fs from 'node:fs';
import path from 'node:path';
import type { Scan } from '../core/analysis/scan';
import { entriesOf, Folder, stampOf, statOf } from '../core/base/files/folder';
import { sha256 } from '../core/base/files/hash';
import { PRIVATE_FILE, privateFolder } from '../core/base/files/home';
import { asFields } from '../core/base/files/values';
import { writeAtomically } from '../core/base/files/write';
import { logger } from '../core/base/log';
import type { FreshScan, ScanOrder } from './scanWork';
import type { Settings } from './settings';

/** Names the build, so that new rules scan again. It is absent where the source runs unbuilt, in tests. */
declare const CORE_HASH: string | undefined;

interface Entry extends FreshScan {
  stamp: string;
}

/** A folder's stamp changes when a file appears in it or leaves it. */
const ALWAYS_WATCHED = [
  '.',
  'result.json',
  'agent',
  'artifacts',
  'verifier',
  'verifier/test-stdout.txt',
  'verifier/ctrf.json',
  'analysis.json',
];

function stampFiles({ trial, task }: ScanOrder, files: string[]): string {
  const root = trial.files === 'folder' ? trial.address : trial.jobFolder;
  const watched = trial.files === 'folder' ? [...ALWAYS_WATCHED, ...files] : files;
  return JSON.stringify([
    trial.rewards,
    trial.exception?.type,
    task && task + stampOf(task),
    ...watched.map((file) => stampOf(path.resolve(root, file))),
  ]);
}

const KEPT_UNUSED_MS = 30 * 24 * 60 * 60 * 1000;

/** A cache's time is that of its last use. */
export function dropUnusedCaches({ cacheDir }: Settings): void {
  for (const { name } of entriesOf(cacheDir, (each) => /^\.?[\da-f]{24}\.json/.test(each))) {
    const file = path.join(cacheDir, name);
    if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > KEPT_UNUSED_MS)
      tolerating('An unused cache could not be removed', () => fs.rmSync(file, { force: true }));
  }
}

/** Scanning works without its cache. */
function tolerating(failure: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    logger.warn(failure, error);
  }
}

/** One job's scans, kept in the user's cache folder and never in the job. */
export class ScanCache {
  private readonly file: string;
  private readonly version: string;
  private readonly entries: Map<string, Entry>;
  private changed = false;

  constructor(jobFolder: string, { cacheDir, patterns }: Settings) {
    const build = typeof CORE_HASH === 'undefined' ? '' : CORE_HASH;
    this.file = path.join(cacheDir, `${sha256(JSON.stringify([jobFolder, patterns])).slice(0, 24)}.json`);
    this.version = sha256(JSON.stringify([build, stampOf(path.join(jobFolder, 'analysis.json'))]));
    const stored = asFields(new Folder(cacheDir).json(path.basename(this.file), []));
    this.entries = new Map(stored.version === this.version ? (stored.entries as [string, Entry][]) : []);
    if (this.entries.size)
      tolerating('A cache could not be marked as used', () => fs.utimesSync(this.file, new Date(), new Date()));
  }

  get(order: ScanOrder): Scan | undefined {
    const known = this.entries.get(order.trial.address);
    return known && known.stamp === stampFiles(order, known.files) ? known.scan : undefined;
  }

  put(order: ScanOrder, fresh: FreshScan): void {
    this.entries.set(order.trial.address, { ...fresh, stamp: stampFiles(order, fresh.files) });
    this.changed = true;
  }

  save(): void {
    if (!this.changed) return;
    this.changed = false;
    const text = JSON.stringify({ version: this.version, entries: [...this.entries] });
    tolerating('Scans could not be cached', () => {
      privateFolder(path.dirname(this.file));
      writeAtomically(this.file, text, { replace: true, mode: PRIVATE_FILE });
    });
  }
}
