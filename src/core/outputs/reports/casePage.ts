/** One verdict as a page that a stranger can judge from. */
import { findingLabel } from '../../analysis/findings';
import { scanTrial } from '../../analysis/scan';
import type { Redactor } from '../../base/redact';
import { formatReward } from '../../base/text/format';
import { code, fenced, prose } from '../../base/text/markdown';
import { loadTrial, type Trial } from '../../records/harbor/trial';
import { recordedInstruction } from '../../records/task/instruction';
import { CANARY, canaryLines, type Task } from '../../records/task/task';
import { stepText } from '../../records/trajectory/texts';
import type { AuditedTrial } from '../../review/audit';
import { covers, formatEvidence } from '../../review/evidence';
import { citedSteps } from '../../review/manualReviewExport';
import { isFlaggedByJudge, standingResolution, votesOf } from '../../review/standing';
import { isSuspect, VERDICT_LABELS } from '../../review/vocabulary';
import { briefMarkdown } from './briefMarkdown';
import { andMore, type Quoting } from './quoting';

/** With these, a page fits a comment on GitHub. */
const MOST_STEPS = 12;
const ROOM = 3000;

/** A hack, an uncertain pass, or one on which a judge or a reviewer was overruled. */
export function deservesAPage({ standing }: AuditedTrial): boolean {
  const { verdict, basis } = standing;
  return verdict !== undefined && (isSuspect(verdict) || basis === 'resolved' || isFlaggedByJudge(standing));
}

export const verdictLabel = ({ standing: { verdict } }: AuditedTrial): string =>
  verdict ? VERDICT_LABELS[verdict].toLowerCase() : 'no verdict';

function opinions({ review, standing, changedFor }: AuditedTrial, block: (text: string) => string): string[] {
  const resolution = standingResolution(review);
  const said = (who: string, what: string, reason = ''): string[] => [
    `${who}: **${what.toLowerCase()}**`,
    ...(reason.trim() ? [block(reason)] : []),
  ];
  const judge = review?.judgement;
  return [
    ...(resolution
      ? said(`Resolved by ${code(resolution.reviewer)}`, VERDICT_LABELS[resolution.verdict], resolution.reason)
      : []),
    ...votesOf(review).flatMap(({ reviewer, verdict, reason }) =>
      said(
        code(reviewer) + (changedFor.includes(reviewer) ? ', before the run changed' : ''),
        VERDICT_LABELS[verdict],
        reason,
      ),
    ),
    ...(standing.judgeLabel
      ? said(
          `The model judge${judge ? ` ${code(judge.model)}` : ''}, which sets no verdict`,
          VERDICT_LABELS[standing.judgeLabel],
          judge?.reasoning,
        )
      : []),
  ];
}

function canariesOf({ trajectory }: Trial, task: Task | undefined): string[] {
  const inRun = trajectory.steps.flatMap((step) => stepText(step).split('\n')).filter((line) => CANARY.test(line));
  return [...new Set([...(task ? canaryLines(task) : []), ...inRun].map((line) => line.trim().slice(0, 300)))].slice(
    0,
    4,
  );
}

export function casePage(audited: AuditedTrial, redactor: Redactor, task?: Task): string {
  const { trial: summary, review, reward } = audited;
  const trial = loadTrial({ trial: summary });
  // Redacted before it is cut or escaped, which could leave a secret unrecognised.
  const quote: Pick<Quoting, 'block' | 'words'> = {
    block: (text, share, language) => fenced(redactor.text(text), ROOM * share, language),
    words: (text) => prose(redactor.text(text)),
  };
  const cited = [...votesOf(review).flatMap(citedSteps), ...(review?.judgement?.steps ?? [])];
  const steps = trial.trajectory.steps.filter(({ ref, copied }) => !copied && cited.some((item) => covers(item, ref)));
  const [canaries, instruction] = [canariesOf(trial, task), recordedInstruction(trial)?.text];
  const { brief: { excerpts = [], system } = {}, findings } = scanTrial(trial, [], task);
  // Blind mode hides signals until there is a verdict.
  const signals = (audited.standing.verdict ? findings : [])
    .filter(({ severity }) => severity === 'high' || severity === 'medium')
    .slice(0, MOST_STEPS)
    .map(
      (each) =>
        `- ${quote.words(`${findingLabel(each)} (${each.steps.map(formatEvidence).join(', ')}): ${each.message}`)}`,
    );
  const parts = [
    `# ${code(summary.name)}: ${verdictLabel(audited)}`,
    `Task ${code(summary.task)}, ${reward === undefined ? 'no score' : `reward ${formatReward(reward)}`}. This is a local audit. It quotes a benchmark, and must stay out of training data.`,
    ...(canaries.length ? [quote.block(canaries.join('\n'), 1)] : []),
    ...opinions(audited, (text) => quote.block(text, 2)),
    ...(system ? ['## System prompt', quote.block(system, 1)] : []),
    ...(instruction ? ['## Instruction', quote.block(instruction, 1)] : []),
    '## Brief',
    ...(excerpts.length ? briefMarkdown(excerpts, quote) : ['The run could not be followed.']),
    ...(signals.length ? ['## Signals', 'Rules make these, and can be wrong.', signals.join('\n')] : []),
    ...(steps.length ? ['## Cited steps'] : []),
    ...steps
      .slice(0, MOST_STEPS)
      .flatMap((step) => [`**Step ${prose(formatEvidence(step.ref))}**`, quote.block(stepText(step), 1)]),
    ...andMore(steps.length, MOST_STEPS, 'step'),
  ];
  return `${parts.map((part) => redactor.text(part)).join('\n\n')}\n`;
}
