import path from 'node:path';
import { compareTrial, hasOracle, type Comparison } from '../../analysis/compare/compare';
import { trialSide } from '../../analysis/compare/sides';
import { testsOf } from '../../analysis/compare/testGrid';
import type { Finding } from '../../analysis/findings';
import { passes } from '../../records/harbor/rewards';
import { loadTrial, trajectoryEntries, type Trial } from '../../records/harbor/trial';
import type { FoundTask } from '../../records/task/find';
import { instructionOf, type Instruction } from '../../records/task/instruction';
import type { Step, StepRef } from '../../records/trajectory/model';
import type { TestResult, Verifier } from '../../records/verifier/model';
import { readVerifiers } from '../../records/verifier/read';
import { hasDismissed, type AuditedTrial } from '../../review/audit';
import type { Bug } from '../../review/bugs';
import { covers } from '../../review/evidence';
import { citedSteps } from '../../review/manualReviewExport';
import { allMarks } from '../../review/standing';
import type { Marks } from '../../review/state';
import type { Evidence } from '../../review/stored';
import { reachOf, type BugReach, type ReachSources } from './bugReach';

/** Everything that the run and the journal know about a suspected benchmark bug. */
export interface BugFacts {
  trial: Trial;
  reward?: number;
  found?: FoundTask;
  instruction?: Instruction;
  verifiers: Verifier[];
  failed: TestResult[];
  findings: Finding[];
  /** The most needed first: those that a reviewer wrote about, then those that they cited, then the rest. */
  steps: Step[];
  /** Whose report it is. */
  author: string;
  /** Of the author, and of those who put the trial under the same bug. */
  marks: Marks[];
  bug?: Bug;
  /** Blind mode hides this trial's model and findings. */
  isBlind: boolean;
  comparison?: Comparison;
  /** Against a passing attempt, where there is no oracle to compare with. */
  passing?: { name: string; comparison: Comparison };
  reach: BugReach;
}

export interface BugSources extends ReachSources {
  author: string;
  /** Over every open job. */
  bugs: Bug[];
  found: FoundTask | undefined;
}

/** The steps that last wrote the files which the failures or the cited commands name. */
function writingSteps(trial: Trial, mentions: string): StepRef[] {
  return [...trialSide(trial).files.values()]
    .filter((file) => file.content !== undefined && mentions.includes(path.posix.basename(file.path)))
    .slice(0, 3)
    .flatMap(({ steps }) => steps.slice(-1));
}

/** The author's own bug. Only where they have none, another reviewer's. */
function bugAndMarks({ bugs, author }: BugSources, audited: AuditedTrial): { bug?: Bug; marks: Marks[] } {
  const all = allMarks(audited.review).sort((a, b) => Number(b.reviewer === author) - Number(a.reviewer === author));
  const id = all.find(({ bugId }) => bugId)?.bugId;
  return {
    bug: bugs.find((each) => each.id === id),
    marks: all.filter(({ reviewer, bugId }) => reviewer === author || bugId === id),
  };
}

function stepsIn({ trajectory }: Trial, items: Evidence[]): Step[] {
  return trajectory.steps.filter((step) => items.some((item) => covers(item, step.ref)));
}

export function gatherBugFacts(trial: Trial, audited: AuditedTrial, sources: BugSources): BugFacts {
  const { author, found, attempts } = sources;
  const { bug, marks } = bugAndMarks(sources, audited);
  const reviewers = [author, ...marks.map(({ reviewer }) => reviewer)];
  const findings = (sources.scanOf(audited)?.findings ?? []).filter(
    (item) => item.kind !== 'usage-mismatch' && !reviewers.some((name) => hasDismissed(audited, name, item)),
  );
  const failed = testsOf(trial.summary).filter(({ status }) => status === 'failed');
  const cited = [
    marks.flatMap((own) => [...own.notes.values()].map(({ at }) => at)),
    marks.flatMap(citedSteps),
    findings.filter(({ kind }) => kind !== 'cannot-be-cleared').flatMap(({ steps }) => steps.slice(0, 4)),
  ].flatMap((items) => stepsIn(trial, items));
  const mentions = [
    ...failed.map(({ assertion }) => assertion),
    ...cited.flatMap(({ actions }) => actions.map(({ command }) => command)),
  ];
  const withOracle = found && hasOracle(found.task) ? found.task : undefined;
  const passing =
    withOracle || passes(audited.reward)
      ? undefined
      : attempts.find((entry) => passes(entry.reward) && trajectoryEntries(entry.trial).length)?.trial;
  return {
    ...{ trial, author, marks, bug, found, failed, findings },
    reward: audited.reward,
    isBlind: sources.originOf(audited) === undefined,
    instruction: instructionOf(trial, found, () => attempts.map((entry) => entry.trial)),
    verifiers: readVerifiers(trial, []),
    steps: [...new Set([...cited, ...stepsIn(trial, writingSteps(trial, mentions.join('\n').slice(0, 100_000)))])],
    comparison: withOracle && compareTrial(trial, withOracle),
    passing: passing && {
      name: passing.name,
      comparison: compareTrial(trial, undefined, loadTrial({ trial: passing })),
    },
    reach: reachOf(audited, sources),
  };
}
