import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Problem } from '../core/base/files/errors';
import { isInside, realPathOf, statOf } from '../core/base/files/folder';
import { Memo, recordInto, type Reads } from '../core/base/files/reads';
import {
  discoverJobs,
  finish,
  readSubfolder,
  scanFolder,
  type FolderContent,
  type LongWork,
} from '../core/records/harbor/discover';
import { assembleJob } from '../core/records/harbor/job';
import { isInsideTrial, tryLocateTrial } from '../core/records/harbor/locate';
import type { Job, TrialSummary } from '../core/records/harbor/model';
import { readTrialFolder } from '../core/records/harbor/trialResult';

const BREATH_MS = 30;

/** The jobs that the editor knows, as of the last listing: those under its folders, and those of trials that were opened. */
export class Library {
  readonly jobs = new Map<string, Job>();
  problems: Problem[] = [];
  private roots: string[] = [];
  /** For each job that was opened, the trials in it that no listing finds: lone files with an unusual name. */
  private readonly opened = new Map<string, Map<string, TrialSummary>>();
  private readonly folders = new Memo<FolderContent & { problems: Problem[] }>();
  private readonly trials = new Memo<TrialSummary | undefined>();
  private readonly widened = new Memo<Job>();
  private listing = 0;
  private latest: Promise<void> = Promise.resolve();

  constructor(private readonly changed: () => void = () => undefined) {}

  add(job: Job): Job {
    if (this.jobs.get(job.folder) === job) return job;
    this.jobs.set(job.folder, job);
    this.changed();
    return job;
  }

  /** Reads again only what has changed. Other requests may run between its steps, so its reads are recorded step by step. */
  private *scan(directory: string, problems: Problem[]): LongWork<FolderContent> {
    let known = this.folders.current(directory);
    if (!known) {
      const [reads, own]: [Reads, Problem[]] = [{ stamps: {} }, []];
      const work = scanFolder(directory, own, (trial) => this.trials.get(trial, () => readSubfolder(trial)));
      let next = recordInto(reads, () => work.next());
      for (; !next.done; next = recordInto(reads, () => work.next())) yield next.value;
      known = { value: { ...next.value, problems: own }, reads };
    }
    const content = this.folders.keep(directory, known);
    problems.push(...content.problems);
    yield 0;
    return content;
  }

  /** A job that was opened, with the files that were opened in it by hand. */
  private read(folder: string): Job | undefined {
    const byHand = [...(this.opened.get(folder)?.values() ?? [])].filter(({ address }) => statOf(address));
    const listed = (): Job | undefined => finish(this.scan(folder, [])).job;
    if (!byHand.length) return listed();
    return this.widened.get([folder, ...byHand.map(({ name }) => name)].join('\0'), () => {
      const found = listed()?.trials.filter(({ files }) => files !== 'none') ?? [];
      const isMissing = ({ address }: TrialSummary): boolean => !found.some((trial) => trial.address === address);
      return assembleJob(folder, [...found, ...byHand.filter(isMissing)]);
    });
  }

  /** A folder that holds no job is an empty one, and is not listed. */
  private reread(folder: string): Job {
    const job = this.read(folder);
    return job ? this.add(job) : assembleJob(folder, []);
  }

  async list(roots: string[], onProgress: (trials: number) => void = () => undefined): Promise<void> {
    const dropped = this.roots.filter((root) => !roots.includes(root)).map((root) => realPathOf(root) ?? root);
    for (const folder of this.opened.keys())
      if (dropped.some((root) => isInside(root, folder))) this.opened.delete(folder);
    this.roots = roots;
    this.latest = this.walk(++this.listing, roots, onProgress);
    await this.listed();
  }

  /** A listing that is overtaken ends with the one that overtook it. */
  async listed(): Promise<void> {
    for (let own; own !== this.latest;) await (own = this.latest);
  }

  private async walk(listing: number, roots: string[], onProgress: (trials: number) => void): Promise<void> {
    const problems: Problem[] = [];
    const trialRoots = roots.flatMap((root) =>
      statOf(root) && (isInsideTrial(root) || readTrialFolder(root)) ? (tryLocateTrial(root)?.trial ?? []) : [],
    );
    const folders = roots.filter((root) => !isInsideTrial(root) && !readTrialFolder(root)?.hasResult);
    const work = discoverJobs(folders, problems, (directory, own) => this.scan(directory, own));
    let [count, breathed] = [0, performance.now()];
    let next = work.next();
    for (; !next.done; next = work.next()) {
      count += next.value;
      if (performance.now() - breathed < BREATH_MS) continue;
      onProgress(count);
      await breathe();
      if (listing !== this.listing) return;
      breathed = performance.now();
    }
    const found = new Map(next.value.map((job) => [job.folder, job]));
    for (const [folder, byHand] of this.opened) {
      const job = byHand.size || !found.has(folder) ? this.read(folder) : undefined;
      if (job) found.set(folder, job);
    }
    for (const folder of this.jobs.keys()) if (!found.has(folder) && this.jobs.delete(folder)) this.changed();
    for (const job of found.values()) this.add(job);
    for (const trial of trialRoots) this.jobOf(trial);
    if (JSON.stringify(problems) !== JSON.stringify(this.problems)) this.changed();
    this.problems = problems;
  }

  /** The same folders again. */
  async relist(): Promise<void> {
    await this.latest;
    await this.list(this.roots);
  }

  /** A job's name, with a folder above it where the name alone says little. */
  labelOf(folder: string): string {
    const name = path.basename(folder);
    const others = [...this.jobs.keys()].filter((other) => other !== folder);
    const isAmbiguous = /^(?:\d{4}-|jobs?$)/.test(name) || others.some((other) => path.basename(other) === name);
    const parent = folder
      .split(path.sep)
      .slice(0, -1)
      .findLast((above) => !/^(?:jobs?|runs)$/.test(above));
    return isAmbiguous && parent && others.length ? `${parent}/${name}` : name;
  }

  sorted(): Job[] {
    return [...this.jobs.values()].sort((a, b) => a.folder.localeCompare(b.folder));
  }

  cancelListing(): void {
    this.listing++;
    this.roots = [];
  }

  forget(folder: string): void {
    this.opened.delete(folder);
    this.jobs.delete(folder);
    this.changed();
  }

  jobOf(trial: TrialSummary): Job {
    const { jobFolder, address } = trial;
    const hasIt = (job: Job): boolean => job.trials.some((each) => each.address === address);
    const known = this.job(jobFolder);
    if (hasIt(known) || hasIt(this.reread(jobFolder)) || trial.files === 'none') return this.job(jobFolder);
    this.opened.get(jobFolder)?.set(address, trial);
    return this.reread(jobFolder);
  }

  job(folder: string): Job {
    const job = this.jobs.get(folder) ?? this.reread(folder);
    if (!this.opened.has(folder)) this.opened.set(folder, new Map());
    return job;
  }
}
