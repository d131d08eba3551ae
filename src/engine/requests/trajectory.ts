import { sourceIdOf } from '../../core/records/harbor/regrades';
import { firstFindingStep } from '../../core/analysis/findings';
import { InputError } from '../../core/base/files/errors';
import { searchPattern } from '../../core/base/text/format';
import { withoutColours } from '../../core/base/text/terminal';
import { processOutcome } from '../../core/records/harbor/outcome';
import { settingsOf } from '../../core/records/harbor/settings';
import { agentLogOf } from '../../core/records/harbor/trial';
import { bestUsage } from '../../core/records/harbor/usage';
import { referencedFile } from '../../core/records/trajectory/assemble';
import { readTrajectoryJson, valueAt } from '../../core/records/trajectory/file';
import { instructionStep } from '../../core/records/trajectory/instruction';
import { readImage } from '../../core/records/trajectory/media';
import { countSteps, type Step } from '../../core/records/trajectory/model';
import { formatEvidence, stepKey } from '../../core/review/evidence';
import { durationOf } from '../../core/review/scores/resources';
import type { StepView, TextWindow } from '../../protocol/views/steps';
import type { Target, TrialView } from '../../protocol/views/trial';
import type { OpenTrial } from '../openTrials';
import type { Services } from '../services';
import { allFields, type Field } from '../views/fields';
import { markdownOf } from '../views/markdown';
import { reviewView } from '../views/review';
import { skeletonOf, stepView } from '../views/steps';
import { scanView } from '../views/summary';

const FIRST_STEPS = 12;
/** Past this a browser takes seconds to lay text out; the rest is one click away in an editor. */
export const LONGEST_SHOWN = 200_000;

interface OfStep {
  trial: string;
  step: number;
}

function stepAt({ trial }: OpenTrial, index: number): Step {
  const step = trial.trajectory.steps[index];
  if (!step) throw new InputError(`${trial.summary.name} has no such step; it may have changed on disk`);
  return step;
}

function fieldAt(open: OpenTrial, index: number, key: string): Field {
  const field = allFields(stepAt(open, index)).find((candidate) => candidate.key === key);
  if (!field) throw new InputError('The step has no such text');
  return field;
}

const occurrences = (text: string, query: string): Iterable<RegExpExecArray> =>
  text.matchAll(new RegExp(searchPattern(query), 'gi'));

export function trialView(services: Services, open: OpenTrial, asked?: Target): TrialView {
  const { trial, located } = open;
  const { summary, trajectory } = trial;
  const { subset } = services.queues.filter;
  const target: Target | undefined = asked ?? subset?.targets?.[subset.addresses.indexOf(summary.address)];
  const askedFile =
    trajectory.documents.length > 1
      ? trajectory.steps.find(({ file, copied }) => file === located.file && !copied)
      : undefined;
  const job = services.library.jobs.get(summary.jobFolder);
  const audited = job && services.view.find(job, summary.address);
  const step = target?.step ?? askedFile?.ref;
  const landing =
    step ?? (audited && firstFindingStep(services.view.findings(audited))) ?? instructionStep(trajectory.steps)?.ref;
  const start = Math.max(
    0,
    trajectory.steps.findIndex(({ ref }) => landing && stepKey(ref) === stepKey(landing)),
  );
  const review = reviewView(services, open);
  return {
    address: summary.address,
    stamps: open.stamps,
    jobFolder: summary.jobFolder,
    name: summary.name,
    title: summary.files === 'lone' ? summary.address.split(/[\\/]/).slice(-2).join('/') : summary.name,
    task: summary.task,
    isRegrade: sourceIdOf(open.trial.summary) !== undefined,
    hasFiles: summary.files !== 'none',
    process: processOutcome(summary),
    invalidReward: summary.rewardValid === false,
    settings: settingsOf(summary.config).filter(({ isRoutine }) => !isRoutine),
    stepCount: countSteps(trajectory.steps),
    cost: bestUsage(trial).cost,
    duration: durationOf(summary),
    skeleton: open.memo('skeleton', () => skeletonOf(trajectory)),
    start,
    firstSteps: Array.from({ length: FIRST_STEPS }, (_, offset) => stepView(trajectory, start + offset) ?? []).flat(),
    gaps: trajectory.gaps.slice(0, 20),
    agentLog: agentLogOf(trial),
    target: step ? { ...target, step } : target,
    review,
    scan: audited && scanView(services.view, audited),
  };
}

export function steps(services: Services, { trial, indices }: { trial: string; indices: number[] }): StepView[] {
  const { trajectory } = services.trials.get(trial).trial;
  return indices.flatMap((index) => stepView(trajectory, index) ?? []);
}

export function text(
  services: Services,
  params: OfStep & { field: string; query?: string; occurrence?: number },
): TextWindow {
  const { query, occurrence = 0 } = params;
  const { text: whole, style } = fieldAt(services.trials.get(params.trial), params.step, params.field);
  if (whole.length <= LONGEST_SHOWN)
    return { text: whole, markdown: style === 'markdown' ? markdownOf(whole) : undefined, partial: false, occurrence };
  const plain = withoutColours(whole);
  const offsets = query ? Array.from(occurrences(plain, query), ({ index }) => index) : [];
  const start = Math.max(0, (offsets[occurrence] ?? 0) - 2000);
  return {
    text: plain.slice(start, start + LONGEST_SHOWN),
    partial: true,
    occurrence: occurrence - offsets.filter((offset) => offset < start).length,
  };
}

/** Only what the step itself refers to, so that a page cannot ask for any file. */
function mediaOf(open: OpenTrial, { step: index, path }: OfStep & { path: string }): Step {
  const step = stepAt(open, index);
  const media = [step, ...step.actions, ...step.looseResults].flatMap((owner) => owner.media ?? []);
  if (!media.some((item) => item.path === path)) throw new InputError('is not in this step');
  return step;
}

export function image(services: Services, params: OfStep & { path: string }): string {
  const open = services.trials.get(params.trial);
  if (!open.trial.folder) throw new InputError('is missing');
  return readImage(open.trial.folder, mediaOf(open, params).file, params.path);
}

export function mediaFile(services: Services, params: OfStep & { path: string }): string {
  const file = referencedFile(mediaOf(services.trials.get(params.trial), params).file, params.path);
  if (!/\.(?:wav|mp3|mp4|m4a|aac|ogg|flac|webm|aiff?)$/i.test(file))
    throw new InputError(`${params.path}: is not an audio file`);
  return file;
}

/** One field, or with `json` the whole step as its file has it, for a normal editor. */
export function document(
  services: Services,
  params: OfStep & { field: string },
): { name: string; text: string; language?: string } {
  const open = services.trials.get(params.trial);
  const step = stepAt(open, params.step);
  const name = `step ${formatEvidence(step.ref).split('/').at(-1) ?? ''}`;
  if (params.field === 'json') {
    const root = open.trial.folder && readTrajectoryJson(open.trial.folder, step.file)?.value;
    const value = valueAt(root, step.pointer);
    return { name: `${name}.json`, text: JSON.stringify(value ?? null, null, 2) };
  }
  const { text: content, style, language } = fieldAt(open, params.step, params.field);
  return {
    name: `${name} ${style === 'markdown' ? params.field : style}`,
    text: withoutColours(content),
    language: style === 'diff' ? 'diff' : language,
  };
}
