import { InputError } from '../core/base/files/errors';
import { statOf } from '../core/base/files/folder';
import {
  derive,
  flatten,
  isCurrent,
  Memo,
  recordInto,
  stampsHold,
  type Reads,
  type Stamps,
} from '../core/base/files/reads';
import { locateTrial, type LocatedTrial } from '../core/records/harbor/locate';
import { loadTrial, type Trial } from '../core/records/harbor/trial';
import type { Verifier } from '../core/records/verifier/model';
import { readVerifiers } from '../core/records/verifier/read';
import { describeJudged, type Judged } from '../core/review/staleness';

/** A trial in memory. Pages address its steps by index, so it stays as it was read until they ask for it anew. */
export class OpenTrial {
  readonly located: LocatedTrial;
  readonly trial: Trial;
  private readonly reads: Reads;
  private readonly memos = new Memo<unknown>();
  private readVerifiers: Verifier[] | undefined;

  constructor(locate: () => LocatedTrial, namedFiles: (located: LocatedTrial) => string[]) {
    const { value, reads } = derive(() => {
      const located = locate();
      return { located, trial: loadTrial(located, namedFiles(located)) };
    });
    [this.located, this.trial, this.reads] = [value.located, value.trial, reads];
  }

  get stamps(): Stamps {
    return flatten(this.reads).stamps;
  }

  get isCurrent(): boolean {
    return isCurrent(this.reads);
  }

  /** `seen` is the reading that a page shows. Since then, the trial may have been read again for another page. */
  isOutdated(seen?: Stamps): boolean {
    return !stampsHold({ ...this.stamps, ...seen });
  }

  judged(seen = this.stamps): Required<Judged> {
    return describeJudged(this.trial, seen);
  }

  get verifiers(): Verifier[] {
    return (this.readVerifiers ??= recordInto(this.reads, () => readVerifiers(this.trial, this.trial.problems)));
  }

  memo<T>(key: string, compute: () => T): T {
    return this.memos.get(key, compute) as T;
  }
}

/** The one on screen, the next, the last and one beside them. */
const KEPT = 4;

export class OpenTrials {
  private readonly recent = new Map<string, OpenTrial>();
  /** The files that were opened by name in each trial. A page may show their steps, so every reading has them. */
  private readonly namedFiles = new Map<string, string[]>();

  /** `withoutFiles` gives a trial that only its job or a journal names. */
  constructor(private readonly withoutFiles: (address: string) => LocatedTrial | undefined) {}

  private read(target: string): OpenTrial {
    const known = this.withoutFiles(target);
    const namedIn = ({ trial }: LocatedTrial): string[] => this.namedFiles.get(trial.address) ?? [];
    const open = new OpenTrial(() => (known && !statOf(target) ? known : locateTrial(target)), namedIn);
    const { located } = open;
    const isRead = open.trial.trajectory.documents.some(({ file, role }) => role === 'other' && file === located.file);
    if (located.file && isRead)
      this.namedFiles.set(located.trial.address, [...new Set([...namedIn(located), located.file])]);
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
    return this.keep(this.recent.get(address) ?? this.read(address));
  }

  /** The trial as it is on disk now. */
  open(target: string): OpenTrial {
    const ready = this.recent.get(target);
    if (ready?.isCurrent) return this.keep(ready);
    const open = this.read(target);
    const { summary, trajectory, problems } = open.trial;
    if (summary.files === 'lone' && !trajectory.documents.length)
      throw new InputError(`${target}: ${problems[0]?.message ?? 'is unreadable'}`);
    return this.keep(open);
  }

  all(): OpenTrial[] {
    return [...this.recent.values()];
  }
}
