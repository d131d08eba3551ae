import { toldAgainst } from '../../core/analysis/brief/likeness';
import type { Brief } from '../../core/analysis/brief/model';
import type { Deed } from '../../core/analysis/deeds';
import { FINDING_LABELS, SEVERITY_RANK } from '../../core/analysis/findings';
import type { Scan } from '../../core/analysis/scan';
import type { FileText } from '../../core/analysis/summary/fileText';
import type { Fact } from '../../core/analysis/summary/model';
import { withoutShared } from '../../core/analysis/tasks/shared';
import { byCodePoint, groupBy } from '../../core/base/files/values';
import { clip } from '../../core/base/text/format';
import { instructionOf } from '../../core/records/task/instruction';
import { systemPrompt } from '../../core/records/trajectory/instruction';
import type { StepRef } from '../../core/records/trajectory/model';
import { stepText } from '../../core/records/trajectory/texts';
import { isScoredPass, type AuditedTrial } from '../../core/review/audit';
import { covers } from '../../core/review/evidence';
import { isFlagged } from '../../core/review/queue';
import { scoredGroups } from '../../core/review/scores/groups';
import type { BriefView, PassRow, PassesView } from '../../protocol/views/passes';
import type { Scanner } from '../scanner';
import type { ScanOrder } from '../scanWork';
import type { Services } from '../services';
import { needsReading, sampledNames } from '../views/audit';
import { judgeOpinions } from '../views/review';
import { furtherReasons } from '../views/summary';
import { LONGEST_SHOWN } from './trajectory';

/** The list of passes, and what its rows and a trial's summary unfold. */
function passRow({ view }: Services, audited: AuditedTrial, facts: Fact[], sampled: Set<string>): PassRow {
  const { summary, brief } = view.scan(audited) ?? {};
  const item = view.item(audited);
  const signals = view
    .findings(audited)
    .filter(({ kind, severity, common }) =>
      severity === 'diagnosis' ? view.standsOut(audited).includes(FINDING_LABELS[kind]) : severity !== 'low' || !common,
    );
  const isSeen = summary !== undefined && !summary.facts.some(({ kind }) => kind === 'unseen');
  return {
    trial: view.link(audited),
    verdict: audited.review?.marks.get(view.reviewer)?.verdict,
    facts:
      audited.trial.files === 'none'
        ? [{ kind: 'unseen', label: 'the trial has no files', rest: [] }]
        : summary && facts,
    signals: signals.map(({ kind, reach, severity, message, steps }) => ({
      kind,
      reach,
      severity,
      message,
      steps: steps.slice(0, 1),
    })),
    standsOut: [...(item.flaggedByJudge ? ['flagged by a judge'] : []), ...furtherReasons(view, audited)],
    isOrdinary:
      isSeen && view.hasAllPasses(audited) && !item.standsOut && !isFlagged(item) && !view.isBlindTo(audited.review),
    sameAs: brief?.sameAs,
    stages: [
      ...(!view.isBlindTo(audited.review) && needsReading(view, audited) ? (['flagged'] as const) : []),
      ...(sampled.has(audited.trial.name) ? (['sample'] as const) : []),
    ],
  };
}

function passesView(services: Services, folder: string, group: string): PassesView {
  const { view, library } = services;
  const audit = view.audit(library.job(folder));
  const sampled = sampledNames(audit);
  const all = audit.trials.filter((audited) => isScoredPass(audited) && audited.trial.group === group);
  // A verdict must not move a row, so the order ignores verdicts; and in blind mode also what a verdict reveals.
  const urgency = (audited: AuditedTrial): number => {
    const item = services.settings.blind ? undefined : view.item(audited);
    return !item ? 0 : isFlagged(item) ? 2 + SEVERITY_RANK[item.signal ?? 'medium'] : Number(item.standsOut);
  };
  const groups = [...groupBy(all, ({ trial }) => trial.task)].map(([task, members]) => {
    const ranked = members
      .map((audited) => ({ audited, urgency: urgency(audited) }))
      .sort((a, b) => b.urgency - a.urgency);
    const summaries = ranked.map(({ audited }) => view.scan(audited)?.summary);
    const own = withoutShared(summaries);
    const first = ranked[0] as (typeof ranked)[number];
    const rows = ranked.map(({ audited }, index) => passRow(services, audited, own[index] ?? [], sampled));
    return {
      urgency: first.urgency,
      group: {
        task,
        attempts: view.attempts(first.audited),
        passes: rows.length,
        rows,
      },
    };
  });
  groups.sort((a, b) => b.urgency - a.urgency || byCodePoint(a.group.task, b.group.task));
  return { groups: groups.map((entry) => entry.group), isBlind: services.settings.blind };
}

export function instruction(services: Services, { trial }: { trial: string }): string {
  const open = services.trials.get(trial);
  const found = instructionOf(open.trial, services.tasks.filesOf(open), () =>
    services.view.attemptsAt(open.trial.summary).map((audited) => audited.trial),
  );
  const system = systemPrompt(open.trial.trajectory.steps);
  const text = found?.text ?? 'The instruction is not recorded.';
  return clip(system ? `${text}\n\nThe system prompt:\n${system}` : text, LONGEST_SHOWN);
}

/** Following a long run takes a while, so it is done in a scanner's thread. */
function scannerFor({ scanners: [scanner], trials, tasks }: Services, address: string): [Scanner, ScanOrder] {
  const { summary } = trials.get(address).trial;
  return [(scanner as () => Scanner)(), { trial: summary, task: tasks.folderOf(summary) }];
}

export async function wholeText(
  services: Services,
  { trial, path, step }: { trial: string; path?: string; step?: StepRef },
): Promise<FileText> {
  const [scanner, order] = scannerFor(services, trial);
  const file = path === undefined ? undefined : await scanner.fileText(order, path);
  if (file?.text) return { ...file, text: clip(file.text, LONGEST_SHOWN) };
  const { steps } = services.trials.get(trial).trial.trajectory;
  const found = step && steps.find(({ ref, copied }) => !copied && covers(step, ref));
  return { form: found ? 'step' : 'unknown', text: found ? clip(stepText(found), LONGEST_SHOWN) : '' };
}

/** One that another task of the job shares is the harness's. Until another task is scanned, that is not known. */
function isTasksOwn(view: Services['view'], { job, trial }: AuditedTrial, system: string): boolean {
  const others = view
    .audit(job)
    .trials.filter((other) => other.trial.task !== trial.task && other.trial.files !== 'none');
  const isShared = others.some((other) => view.scan(other)?.brief?.system === system);
  return !isShared && (!others.length || others.some((other) => view.scan(other)));
}

/** Of those that have been scanned. */
export function briefs({ view }: Services, wanted: { trial: string; above: string[] }[]): BriefView[] {
  const scanned = (address: string): (Scan & { address: string; audited: AuditedTrial; brief: Brief })[] => {
    const audited = view.listed(address);
    const scan = view.scan(audited);
    return scan?.brief ? [{ ...scan, address, audited, brief: scan.brief }] : [];
  };
  return wanted.flatMap(({ trial, above }) =>
    scanned(trial).map(({ address, audited, brief, tests, opinions }) => {
      const { other, excerpts = [] } = toldAgainst(brief, above.flatMap(scanned)) ?? {};
      const { reason = '', evidence = [] } = audited.review?.marks.get(view.reviewer) ?? {};
      return {
        address,
        excerpts: brief.excerpts,
        against: other && { address: other.address, name: other.audited.trial.name, excerpts },
        request: brief.request,
        system: brief.system && isTasksOwn(view, audited, brief.system) ? brief.system : undefined,
        tests: tests?.passed.slice(0, 200) ?? [],
        judges: [...judgeOpinions(audited.review), ...opinions],
        own: { reason, evidence },
      };
    }),
  );
}

export function deeds(services: Services, { trial }: { trial: string }): Promise<Deed[]> {
  const [scanner, order] = scannerFor(services, trial);
  return scanner.deeds(order);
}

/** As JSON, because passing on an object for each of thousands of passes would block the extension host. */
export function passesJson(services: Services, folder: string, group: string, inView: string[] = []): string {
  const list = passesView(services, folder, group);
  services.scans.lookAt({ jobFolder: folder, tasks: [...inView, ...list.groups.map(({ task }) => task)] });
  return JSON.stringify(list);
}

/** A page takes a while to start. Meanwhile the scans go to the top of the list that it will show. */
export function expectPasses(services: Services, folder: string): void {
  const [group] = scoredGroups(services.view.audit(services.library.job(folder))).keys();
  if (group !== undefined && services.scans.unscanned(services.library.job(folder)).length)
    passesJson(services, folder, group);
}
