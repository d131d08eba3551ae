/**
 * Everything but the journal is a function of files on disk. So a derived value carries the reads that made it, each
 * stamped before it was read, and is current while those stamps hold. `folder.ts` notes every read.
 */
import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from './errors';

/** By path. A path after a `?` is one of which only the kind was asked: a file, a folder, or nothing. */
export type Stamps = Record<string, string>;

export interface Reads {
  stamps: Stamps;
  /** The reads of derived values that went into this one. */
  parts?: Set<Reads>;
  /** The stamps cannot vouch for the value: a file was written within the clock's last tick, or a time limit was met. */
  isUnsure?: boolean;
}

export interface Derived<T> {
  value: T;
  reads: Reads;
}

const ABSENT = '';
/** A file system that keeps fractions of a second takes them from a clock that ticks at least this often. */
const TICK_MS = 10;
const COARSE_TICK_MS = 2000;

let recording: Reads | undefined;
let look: { stats: Map<string, fs.Stats | string>; verdicts: Map<Reads, boolean> } | undefined;

/** For work that asks the same many times. Within it each path is looked at once, until the product itself writes. */
export function inOneLook<T>(work: () => T): T {
  if (look) return work();
  look = { stats: new Map(), verdicts: new Map() };
  try {
    return work();
  } finally {
    look = undefined;
  }
}

export function lookAgain(): void {
  look?.stats.clear();
  look?.verdicts.clear();
}

/** What is there, or else the reason why nothing is known. */
function statNow(file: string): fs.Stats | string {
  let stat = look?.stats.get(file);
  if (stat !== undefined) return stat;
  try {
    stat = fs.statSync(file, { throwIfNoEntry: false }) ?? ABSENT;
  } catch (error) {
    stat = errorCode(error) === 'ENOTDIR' ? ABSENT : (errorCode(error) ?? 'unknown');
  }
  look?.stats.set(file, stat);
  return stat;
}

const contentStamp = (stat: fs.Stats | string): string =>
  typeof stat === 'string' ? stat : `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}`;

const kindStamp = (stat: fs.Stats | string): string =>
  typeof stat === 'string' ? stat : stat.isDirectory() ? 'folder' : 'file';

const stampNow = (key: string): string =>
  key.startsWith('?') ? kindStamp(statNow(key.slice(1))) : contentStamp(statNow(key));

/** A folder's stamp changes when an entry comes or goes, so below a stamped folder an absence needs none of its own. */
function noteAbsence(stamps: Stamps, file: string): void {
  const parent = path.dirname(file);
  if (parent in stamps) return;
  if (parent !== file && path.dirname(parent) in stamps && statNow(parent) === ABSENT) return;
  stamps[`?${file}`] ??= ABSENT;
}

/** To be called before a file's bytes or a folder's entries are read. `known` is the open file's own. */
export function noteRead(file: string, known?: fs.Stats): void {
  if (!recording || file in recording.stamps) return;
  const stat = known ?? statNow(file);
  if (stat === ABSENT) return noteAbsence(recording.stamps, file);
  recording.stamps[file] = contentStamp(stat);
  if (typeof stat === 'string') return;
  if (Math.abs(Date.now() - stat.ctimeMs) < (stat.ctimeMs % 1000 ? TICK_MS : COARSE_TICK_MS)) recording.isUnsure = true;
}

/** To be called before it is asked what a path leads to. A link can come to lead elsewhere while its folder stays. */
export function noteKind(file: string): void {
  if (recording && !(file in recording.stamps)) recording.stamps[`?${file}`] ??= kindStamp(statNow(file));
}

/** To be called before it is asked whether a folder has an entry. */
export function notePresence(file: string): void {
  if (!recording || path.dirname(file) in recording.stamps) return;
  if (statNow(file) === ABSENT) noteAbsence(recording.stamps, file);
  else noteKind(file);
}

/** The value that is being made depends on the clock or on the machine's load, and must not be kept. */
export function noteChance(): void {
  if (recording) recording.isUnsure = true;
}

/** Makes a derived value's reads those of the value that is being made from it. */
function use<T>({ value, reads }: Derived<T>): T {
  if (recording) (recording.parts ??= new Set()).add(reads);
  return value;
}

/** Runs `work`, and adds its reads to these. */
export function recordInto<T>(reads: Reads, work: () => T): T {
  const outer = recording;
  recording = reads;
  try {
    return work();
  } finally {
    recording = outer;
  }
}

export function derive<T>(work: () => T): Derived<T> {
  const reads: Reads = { stamps: {} };
  const value = recordInto(reads, work);
  look?.verdicts.set(reads, true);
  return { value, reads };
}

/** Whether anything is known to have changed. Only `isCurrent` says that nothing has. */
export const stampsHold = (stamps: Stamps): boolean =>
  Object.entries(stamps).every(([key, stamp]) => stampNow(key) === stamp);

export function isCurrent(reads: Reads): boolean {
  return inOneLook(() => {
    const verdict =
      look?.verdicts.get(reads) ??
      (!reads.isUnsure && stampsHold(reads.stamps) && [...(reads.parts ?? [])].every(isCurrent));
    look?.verdicts.set(reads, verdict);
    return verdict;
  });
}

/** The same reads without parts, to be stored or sent to another thread. */
export function flatten(reads: Reads): Reads {
  const flat: Reads = { stamps: {} };
  const all = new Set([reads]);
  for (const { stamps, parts = [], isUnsure } of all) {
    // Two stamps of one file mean that it changed between two reads.
    for (const [key, stamp] of Object.entries(stamps)) if ((flat.stamps[key] ??= stamp) !== stamp) flat.isUnsure = true;
    if (isUnsure) flat.isUnsure = true;
    for (const part of parts) all.add(part);
  }
  return flat;
}

/** Values by key, each made again when its reads no longer hold. Past `capacity`, the longest unused one goes. */
export class Memo<T> {
  private readonly entries = new Map<string, Derived<T>>();

  constructor(private readonly capacity = Infinity) {}

  /** The value, if there is one and it is current. */
  current(key: string): Derived<T> | undefined {
    const known = this.entries.get(key);
    return known && isCurrent(known.reads) ? known : undefined;
  }

  get(key: string, make: () => T): T {
    return this.keep(key, this.current(key) ?? derive(make));
  }

  /** Without a look at the disk, for an owner that calls `dropOutdated` from time to time. */
  recall(key: string, make: () => T): T {
    const known = this.entries.get(key);
    return known ? use(known) : this.keep(key, derive(make));
  }

  keep(key: string, derived: Derived<T>): T {
    this.entries.delete(key);
    this.entries.set(key, derived);
    if (this.entries.size > this.capacity) this.entries.delete(this.entries.keys().next().value ?? '');
    return use(derived);
  }

  /** Returns whether there was any. */
  dropOutdated(): boolean {
    const outdated = inOneLook(() => [...this.entries].filter(([, { reads }]) => !isCurrent(reads)));
    for (const [key] of outdated) this.entries.delete(key);
    return outdated.length > 0;
  }
}
