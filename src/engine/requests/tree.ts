import path from 'node:path';
import { findingLabel } from '../../core/analysis/findings';
import { REASON_LABELS } from '../../core/analysis/labels';
import { describeProblem } from '../../core/base/files/errors';
import { sha256 } from '../../core/base/files/hash';
import { byCodePoint, groupBy } from '../../core/base/files/values';
import { formatPercent, formatReward, oneLine, plural, shortTrialName } from '../../core/base/text/format';
import type { Job } from '../../core/records/harbor/model';
import { OUTCOME_LABELS, outcomeOf, processOutcome } from '../../core/records/harbor/outcome';
import { needsRewardKey, passes } from '../../core/records/harbor/rewards';
import type { AuditedTrial } from '../../core/review/audit';
import { isFiltering, isFlagged, STATUS_LABELS, statusOf, type QueueItem, type Status } from '../../core/review/queue';
import { sum } from '../../core/review/scores/statistics';
import { votesOf } from '../../core/review/standing';
import { VERDICT_LABELS } from '../../core/review/vocabulary';
import { OUTCOME_ICONS, VERDICT_ICONS } from '../../protocol/icons';
import type { Services } from '../services';

export type Grouping = 'status' | 'task';

export interface TreeNode {
  id: string;
  kind: 'job' | 'overview' | 'passes' | 'group' | 'trial' | 'problem';
  label: string;
  /** For a screen reader: a trial's whole name, and then what the row says of it. */
  spoken?: string;
  description?: string;
  tooltip?: string;
  icon?: string;
  colour?: string;
  expanded?: boolean;
  jobFolder: string;
  group?: string;
  address?: string;
}

/** VS Code builds all of a node's children at once, on the extension host's thread. */
const MOST_CHILDREN = 500;

/** `$(name)` in a label would become an icon. */
const asLabel = (text: string): string => oneLine(text, 120).replaceAll('$(', '$\u200b(');

/** VS Code remembers by id what is collapsed. A filter gives new ids, so that its matches are in view. */
const idUnder = ({ queues: { filter } }: Services, id: string): string =>
  isFiltering(filter) ? `${id} ${sha256(JSON.stringify(filter)).slice(0, 8)}` : id;

function jobNode(services: Services, job: Job, expanded: boolean): TreeNode {
  const { trials } = services.view.audit(job);
  const { reviewed, total } = services.view.progress(trials);
  const progress = total
    ? `${reviewed} of ${plural(total, 'pass', 'passes')} reviewed`
    : plural(trials.length, 'trial');
  return {
    id: idUnder(services, job.folder),
    kind: 'job',
    label: asLabel(services.library.labelOf(job.folder)),
    description: [
      job.result?.finished === false && 'unfinished',
      services.scans.unscanned(job).length && 'scanning',
      total ? `${reviewed}/${total}` : progress,
    ]
      .filter(Boolean)
      .join(' · '),
    tooltip: [job.folder, progress, ...job.problems.map(describeProblem)].join('\n'),
    icon: job.problems.length ? 'warning' : 'beaker',
    expanded,
    jobFolder: job.folder,
  };
}

function overviewNode(services: Services, job: Job): TreeNode {
  const audit = services.view.audit(job);
  const [score, second] = services.view.scores(job) ?? [];
  const hasScore = score?.raw.score != null && !second && audit.trials.some(({ trial }) => trial.rewards);
  const views = hasScore
    ? (['raw', 'primary', 'strict'] as const).map((view) => `${view} ${formatPercent(score[view].score)}`)
    : [];
  const neverGraded = services.view.countNeverGraded(audit.trials.filter(({ trial }) => !trial.apart));
  return {
    id: `${job.folder} overview`,
    kind: 'overview',
    label: 'Overview',
    description: [views[1], neverGraded && `${neverGraded} ungraded`].filter(Boolean).join(' · '),
    tooltip: hasScore ? `Local audit: ${views.join(', ')}` : "The job's scores, search and export",
    icon: 'graph',
    jobFolder: job.folder,
  };
}

function passesNode({ view }: Services, job: Job): TreeNode[] {
  const { reviewed, total } = view.progress(view.audit(job).trials);
  const node = {
    id: `${job.folder} passes`,
    label: 'Passes',
    description: `${reviewed} of ${total} reviewed`,
    icon: 'checklist',
    jobFolder: job.folder,
  };
  return total ? [{ ...node, kind: 'passes', tooltip: 'What each pass did, with a key for each verdict' }] : [];
}

export function treeRoots(services: Services): TreeNode[] {
  const jobs = services.library.sorted().filter((job) => services.queues.items(job).length || !job.trials.length);
  const matches = isFiltering(services.queues.filter)
    ? sum(jobs.map((job) => services.queues.items(job).length))
    : Infinity;
  const problems = services.library.problems.slice(0, 20).map(({ file, message }): TreeNode => {
    return {
      id: `problem ${file}`,
      kind: 'problem',
      label: asLabel(file.split(path.sep).slice(-2).join('/')),
      description: message,
      tooltip: `${file}: ${message}`,
      icon: 'warning',
      jobFolder: '',
    };
  });
  // A new window opens at the job that is being audited.
  const isUnderWay = (job: Job): boolean => {
    const { reviewed, total } = services.view.progress(services.view.audit(job).trials);
    return reviewed > 0 && reviewed < total;
  };
  const leading = jobs.find(isUnderWay) ?? jobs[0];
  return [
    ...jobs.map((job) => jobNode(services, job, job === leading || matches <= MOST_CHILDREN)),
    ...(jobs.length ? problems : []),
  ];
}

function groupsOf(services: Services, job: Job, grouping: Grouping): Map<string, QueueItem[]> {
  const groups = [
    ...groupBy(services.queues.items(job), (item): string => (grouping === 'task' ? item.trial.task : statusOf(item))),
  ];
  if (grouping === 'task') groups.sort(([a], [b]) => byCodePoint(a, b));
  return new Map(
    groups.flatMap(([key, items]) =>
      Array.from(
        { length: Math.ceil(items.length / MOST_CHILDREN) },
        (_, page) => [`${page} ${key}`, items.slice(page * MOST_CHILDREN, (page + 1) * MOST_CHILDREN)] as const,
      ),
    ),
  );
}

const verdictsInDispute = ({ review }: AuditedTrial): string =>
  [...new Set(votesOf(review).map(({ verdict }) => VERDICT_LABELS[verdict]))].sort().join(' or ');

function trialNode(services: Services, item: QueueItem, group: string | undefined, grouping: Grouping): TreeNode {
  const { trial, reward, standing, signal, flaggedByJudge, isStale } = item;
  const isDecided = standing.verdict !== undefined && !isStale;
  const outcome = outcomeOf(reward);
  const audited = services.view.audited(trial);
  const findings = services.view.findings(audited);
  const lead = findings.find((finding) => finding.severity === signal && !(finding.common && signal === 'low'));
  const reason = services.view.scan(audited)?.failure?.reason;
  const [icon, colour] = isStale
    ? ['history', 'list.warningForeground']
    : standing.verdict
      ? VERDICT_ICONS[standing.verdict]
      : standing.cause === 'task'
        ? ['bug', 'editorInfo.foreground']
        : isFlagged(item)
          ? ['warning', 'list.warningForeground']
          : item.standsOut
            ? ['eye', 'list.warningForeground']
            : OUTCOME_ICONS[outcome];
  const result =
    reward === undefined
      ? needsRewardKey(trial.rewards)
        ? 'Several rewards'
        : OUTCOME_LABELS.unscored
      : OUTCOME_LABELS[outcome] + (reward === 0 || reward === 1 ? '' : `, reward ${formatReward(reward)}`);
  const facts = [
    standing.basis === 'disputed'
      ? verdictsInDispute(audited)
      : standing.verdict &&
        (isStale ? `Was ${VERDICT_LABELS[standing.verdict].toLowerCase()}` : VERDICT_LABELS[standing.verdict]),
    trial.problems[0] && !trial.hasResult && describeProblem(trial.problems[0]),
    standing.cause === 'task' && 'Benchmark bug',
    !isDecided && flaggedByJudge && 'Judge flag',
    !isDecided && (lead ? findingLabel(lead) : services.view.standsOut(audited)[0]),
    reason && reason !== 'unknown' && REASON_LABELS[reason],
    item.lacksTrajectory && (trial.files === 'none' ? 'No files' : 'No trajectory'),
    // The icon says the outcome, unless it has something else to say.
    (result !== OUTCOME_LABELS[outcome] || (outcome !== 'passed' && icon !== OUTCOME_ICONS[outcome][0])) && result,
    !reason && trial.exception?.type,
  ].flatMap((fact) => (fact ? [fact] : []));
  const suffix = shortTrialName(trial.name);
  const name = grouping === 'task' || suffix === trial.name ? [suffix] : [trial.name.slice(0, -suffix.length), suffix];
  // A narrow view cuts the end off. Only a call for attention goes before the task's name.
  const isUrgent = standing.basis === 'disputed' || (!isDecided && isFlagged(item));
  const [label = '', ...rest] = isUrgent
    ? [facts[0], name.join(''), ...facts.slice(1)]
    : [name[0], ...facts, ...name.slice(1)];
  return {
    id: `${trial.address} trial`,
    kind: 'trial',
    label: asLabel(label),
    spoken: [trial.name, ...facts].join(', '),
    description: asLabel(rest.join(' · ')),
    tooltip: [
      trial.name,
      ...(facts.length ? [facts.join(' · ')] : []),
      ...(isStale ? ['Its steps have changed since the verdict. That still counts; give it again to confirm it.'] : []),
      `Verifier: ${result}`,
      `Process: ${processOutcome(trial)}`,
      ...(trial.apart ? [`Not scored: ${trial.apart}`] : []),
      ...trial.problems.map(describeProblem),
      ...findings.map(({ message }) => message),
    ].join('\n'),
    icon,
    colour,
    jobFolder: trial.jobFolder,
    group,
    address: trial.address,
  };
}

function groupNode(
  services: Services,
  jobFolder: string,
  group: string,
  items: QueueItem[],
  grouping: Grouping,
): TreeNode {
  const [page, key] = [parseInt(group), group.slice(group.indexOf(' ') + 1)];
  const name = grouping === 'task' ? asLabel(key) : STATUS_LABELS[key as Status];
  return {
    id: idUnder(services, `${jobFolder} ${grouping} ${group}`),
    kind: 'group',
    label: page ? `${name}, from ${page * MOST_CHILDREN + 1}` : name,
    description:
      grouping === 'task'
        ? `${items.filter(({ reward }) => passes(reward)).length}/${items.length} passed`
        : String(items.length),
    expanded:
      !page &&
      (isFiltering(services.queues.filter) ||
        (grouping === 'status' && (items.length <= 20 || /^(?:disputed|stale|flagged|stands-out)$/.test(key)))),
    jobFolder,
    group,
  };
}

export function treeChildren(
  services: Services,
  { jobFolder, group }: Pick<TreeNode, 'jobFolder' | 'group'>,
  grouping: Grouping,
): TreeNode[] {
  const job = services.library.jobs.get(jobFolder);
  if (!job) return [];
  if (job.trials.length === 1)
    return services.queues.items(job).map((item) => trialNode(services, item, undefined, grouping));
  const groups = groupsOf(services, job, grouping);
  if (group !== undefined) return (groups.get(group) ?? []).map((item) => trialNode(services, item, group, grouping));
  return [
    overviewNode(services, job),
    ...passesNode(services, job),
    ...[...groups].map(([key, items]) => groupNode(services, jobFolder, key, items, grouping)),
  ];
}

/** The nodes from a job down to one of its trials, for revealing it. */
export function treePath(services: Services, address: string, grouping: Grouping): TreeNode[] {
  const job = services.library.jobs.get(path.dirname(address));
  const isIt = ({ trial }: QueueItem): boolean => trial.address === address;
  const [group, items] =
    (job && [...groupsOf(services, job, grouping)].find(([, members]) => members.some(isIt))) ?? [];
  const item = items?.find(isIt);
  if (!job || !item || group === undefined) return [];
  const root = jobNode(services, job, true);
  return job.trials.length === 1
    ? [root, trialNode(services, item, undefined, grouping)]
    : [root, groupNode(services, job.folder, group, items ?? [], grouping), trialNode(services, item, group, grouping)];
}

/** The process outcomes that occur, for the filter. */
export function processOutcomes(services: Services): string[] {
  return [...new Set(services.library.sorted().flatMap(({ trials }) => trials.map(processOutcome)))].sort();
}
