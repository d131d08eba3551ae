import { SEVERITY_RANK, type Severity } from '../analysis/findings';
import { outcomeOf, processOutcome, type Outcome } from '../records/harbor/outcome';
import type { StepRef } from '../records/trajectory/model';
import type { AuditedTrial } from './audit';
import type { Standing } from './standing';

/** A trial as this reviewer may see it. In blind mode, `standing` and `signal` say nothing until their own verdict is in. */
export interface QueueItem extends Pick<AuditedTrial, 'trial' | 'reward'> {
  standing: Standing;
  flaggedByJudge: boolean;
  signal?: Severity;
  standsOut: boolean;
  /** Its steps have changed since its verdict. */
  isStale: boolean;
  /** It has no files, or its scan found no step. */
  lacksTrajectory: boolean;
}

export const STATUS_LABELS = {
  disputed: 'Disagreements',
  stale: 'Changed since the verdict',
  flagged: 'Flagged passes',
  'stands-out': 'Passes that stand out',
  unreviewed: 'Unreviewed passes',
  cleared: 'Cleared by a judge',
  failed: 'Failed',
  unscored: 'No score',
  reviewed: 'Reviewed',
  apart: 'Not scored with this job',
} as const;

export type Status = keyof typeof STATUS_LABELS;

export const TRAITS = {
  flagged: { label: 'Flagged by a signal or a judge', holds: (item: QueueItem): boolean => isFlagged(item) },
  bug: { label: 'Benchmark bug', holds: (item: QueueItem): boolean => item.standing.cause === 'task' },
  readable: { label: 'Has a trajectory', holds: (item: QueueItem): boolean => !item.lacksTrajectory },
};

export interface Filter {
  outcomes: Outcome[];
  /** Verdicts, and `none` or `disputed`. */
  verdicts: string[];
  processes: string[];
  /** All of them must hold. */
  traits: (keyof typeof TRAITS)[];
  text: string;
  /** Search hits, a sample or a group of failures. */
  subset?: {
    label: string;
    addresses: string[];
    /** Where each of those trials opens. */
    targets?: { step?: StepRef; find?: string; log?: { file: string; line: number } }[];
  };
}

export const NO_FILTER: Filter = { outcomes: [], verdicts: [], processes: [], traits: [], text: '' };

export const hasStrongSignal = ({ signal }: Pick<QueueItem, 'signal'>): boolean =>
  signal === 'high' || signal === 'medium';

export const isFlagged = (item: QueueItem): boolean => item.flaggedByJudge || hasStrongSignal(item);

export function statusOf(item: QueueItem): Status {
  const { standing, trial, reward } = item;
  if (standing.basis === 'disputed') return 'disputed';
  if (standing.verdict) return item.isStale ? 'stale' : 'reviewed';
  if (trial.apart) return 'apart';
  const outcome = outcomeOf(reward);
  if (outcome !== 'passed') return outcome;
  return isFlagged(item)
    ? 'flagged'
    : item.standsOut
      ? 'stands-out'
      : standing.judgeLabel === 'clean'
        ? 'cleared'
        : 'unreviewed';
}

export function filterItems(items: QueueItem[], filter: Filter): QueueItem[] {
  const { outcomes, verdicts, processes, traits, text, subset } = filter;
  const [needle, addresses] = [text.trim().toLowerCase(), subset && new Set(subset.addresses)];
  const allows = <T>(wanted: T[], ...values: T[]): boolean =>
    !wanted.length || values.some((value) => wanted.includes(value));
  return items.filter((item) => {
    const { trial, reward, standing } = item;
    return (
      allows(outcomes, outcomeOf(reward)) &&
      allows(verdicts, standing.verdict ?? 'none', standing.basis === 'disputed' ? 'disputed' : '') &&
      allows(processes, processOutcome(trial)) &&
      traits.every((trait) => TRAITS[trait].holds(item)) &&
      (!addresses || addresses.has(trial.address)) &&
      (!needle || `${trial.name} ${trial.task}`.toLowerCase().includes(needle))
    );
  });
}

export function isFiltering({ outcomes, verdicts, processes, traits, text, subset }: Filter): boolean {
  return [outcomes, verdicts, processes, traits, text.trim()].some(({ length }) => length) || subset !== undefined;
}

const STATUS_ORDER = Object.keys(STATUS_LABELS);

/** By status; then the judge's flags, the strongest signals, and trials that have something to read. */
export function sortItems(items: QueueItem[]): QueueItem[] {
  const rank = (item: QueueItem): number =>
    STATUS_ORDER.indexOf(statusOf(item)) * 100 -
    Number(item.flaggedByJudge) * 20 -
    SEVERITY_RANK[item.signal ?? 'diagnosis'] * 2 +
    Number(item.lacksTrajectory);
  return items
    .map((item) => ({ item, rank: rank(item) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/**
 * One job's order of review. What the reviewer has passed stays where it was, so that neither their verdicts nor new
 * trials and signals make "next" skip or repeat one. Only the part ahead is sorted again.
 */
export class Queue {
  private order: string[] = [];
  private passed = 0;

  update(wanted: string[], exists: (address: string) => boolean): void {
    const behind = this.order.slice(0, this.passed).filter(exists);
    const kept = new Set(behind);
    this.passed = behind.length;
    this.order = [...behind, ...wanted.filter((address) => !kept.has(address))];
  }

  get length(): number {
    return this.order.length;
  }

  /** Counted from 1. Undefined where the trial is not in the queue. */
  positionOf(address: string): number | undefined {
    return this.order.indexOf(address) + 1 || undefined;
  }

  /** From a trial that is not in the queue, it goes on from the reviewer's place. */
  neighbour(address: string, direction: 1 | -1): string | undefined {
    const position = this.order.indexOf(address);
    return this.order[position === -1 ? this.passed + Math.min(0, direction) : position + direction];
  }

  at(position: number): string | undefined {
    return this.order[position];
  }

  /** Holds the order up to this trial. */
  visit(address: string): void {
    this.passed = Math.max(this.passed, this.order.indexOf(address) + 1);
  }
}
