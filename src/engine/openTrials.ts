import path from 'node:path';
import { InputError } from '../core/base/files/errors';
import { stampOf } from '../core/base/files/folder';
import { locateTrial, type LocatedTrial } from '../core/records/harbor/locate';
import { loadTrial, trajectoryEntries, type Trial } from '../core/records/harbor/trial';
import type { Verifier } from '../core/records/verifier/model';
import { readVerifiers } from '../core/records/verifier/read';
import { hashDocuments, judgedFiles } from '../core/review/staleness';
import type { Stamps } from '../protocol/views/trial';

/** A trial in memory. Pages address its steps by index, so it stays as it was read until they ask for it anew. */
export class OpenTrial {
  readonly trial: Trial;
  readonly stamps: Stamps;
  private readonly memos = new Map<string, unknown>();

  constructor(
    readonly located: LocatedTrial,
    namedFiles: string[],
  ) {
    this.trial = loadTrial(located, namedFiles);
    this.stamps = Object.fromEntries(
      [...judgedFiles(this.trial), 'result.json'].map((file) => [file, this.stamp(file)]),
    );
  }

  private stamp(file: string): string {
    const { folder, summary } = this.trial;
    return folder && (file !== 'result.json' || summary.files === 'folder')
      ? stampOf(path.join(folder.root, file))
      : '';
  }

  /** `seen` is the reading that a page shows. Since then, the trial may have been read again for another page. */
  isOutdated(seen = this.stamps): boolean {
    const hasNewFile = trajectoryEntries(this.trial.summary).some(({ file }) => !Object.hasOwn(seen, file));
    return hasNewFile || Object.entries(seen).some(([file, stamp]) => this.stamp(file) !== stamp);
  }

  /** A file that changed after it was read is not what the reviewer judged, so their verdict is stale at once. */
  judgedDocuments(seen = this.stamps): Record<string, string> {
    const hashes = Object.entries(hashDocuments(this.trial)).filter(([file]) => Object.hasOwn(seen, file));
    return Object.fromEntries(
      hashes.map(([file, hash]) => [file, seen[file] === this.stamp(file) ? hash : 'changed while open']),
    );
  }

  get verifiers(): Verifier[] {
    return this.memo('verifiers', () => readVerifiers(this.trial, this.trial.problems));
  }

  memo<T>(key: string, compute: () => T): T {
    if (!this.memos.has(key)) this.memos.set(key, compute());
    return this.memos.get(key) as T;
  }

  forgetMemos(): void {
    this.memos.clear();
  }
}

/** The one on screen, the next, the last and one beside them. */
const KEPT = 4;

export class OpenTrials {
  private readonly recent = new Map<string, OpenTrial>();
  /** The files that were opened by name in each trial. A page may show their steps, so every reading has them. */
  private readonly namedFiles = new Map<string, string[]>();

  constructor(private readonly known: (address: string) => LocatedTrial | undefined) {}

  private read(located: LocatedTrial): OpenTrial {
    const named = this.namedFiles.get(located.trial.address) ?? [];
    const open = new OpenTrial(located, named);
    const isRead = open.trial.trajectory.documents.some(({ file, role }) => role === 'other' && file === located.file);
    if (located.file && isRead) this.namedFiles.set(located.trial.address, [...new Set([...named, located.file])]);
    return open;
  }

  private keep(open: OpenTrial): OpenTrial {
    const { address } = open.trial.summary;
    this.recent.delete(address);
    this.recent.set(address, open);
    for (const oldest of this.recent.keys()) if (this.recent.size > KEPT) this.recent.delete(oldest);
    return open;
  }

  /** The trial as the page last saw it. */
  get(address: string): OpenTrial {
    return this.keep(this.recent.get(address) ?? this.read(this.known(address) ?? locateTrial(address)));
  }

  /** The trial as it is on disk now. */
  open(target: string): OpenTrial {
    const ready = this.recent.get(target);
    if (ready && !ready.isOutdated()) return this.keep(ready);
    const open = this.read((ready ? undefined : this.known(target)) ?? locateTrial(target));
    const { summary, trajectory, problems } = open.trial;
    if (summary.files === 'lone' && !trajectory.documents.length)
      throw new InputError(`${target}: ${problems[0]?.message ?? 'is unreadable'}`);
    return this.keep(open);
  }

  all(): OpenTrial[] {
    return [...this.recent.values()];
  }
}
