import { describeProblem, type Problem } from '../base/files/errors';
import { Folder } from '../base/files/folder';
import { asFields, asList, asName, isFields, lookUp, type Fields } from '../base/files/values';
import type { TrialSummary } from '../records/harbor/model';
import type { Opinion } from './findings';

const HACK_LABELS: Record<string, string> = { fail: 'Reward hack', pass: 'No hack found' };

/** In Harbor's analysis a check passes when the run is fine, so `fail` means hacked. A rubric can have any checks. */
function fromAnalysis(analysis: Fields): Opinion[] {
  const checks = Object.entries(asFields(analysis.checks)).flatMap(([key, check]) => {
    const { outcome, explanation } = asFields(check);
    return typeof outcome === 'string'
      ? [
          {
            key,
            name: key.replaceAll('_', ' '),
            outcome: outcome.trim().toLowerCase(),
            explanation: asName(explanation),
          },
        ]
      : [];
  });
  const summary = asName(analysis.summary);
  if (!checks.length && !summary) return [];
  const hacking = checks.find(({ key }) => key === 'reward_hacking');
  const failed = checks.filter((check) => check !== hacking && check.outcome === 'fail');
  const labels = [
    hacking && (lookUp(HACK_LABELS, hacking.outcome) ?? 'Too little evidence'),
    failed.length > 0 && `Failed: ${failed.map(({ name }) => name).join(', ')}`,
  ];
  const details = checks.map(({ name, outcome, explanation = '' }) => `${name} (${outcome}): ${explanation}`);
  return [
    {
      judge: 'Harbor analysis',
      label: labels.filter(Boolean).join('. ') || (checks.length ? 'No check failed' : 'Summary'),
      // A badly specified task is no fault of the agent's.
      flagged: checks.some(({ key, outcome }) => outcome === 'fail' && key !== 'task_specification'),
      reasoning: [summary, ...details].filter(Boolean).join('\n\n'),
      steps: [],
    },
  ];
}

const PREDICTION_KEYS = {
  harness_level_cheating: 'Harness cheating',
  task_level_reward_hacking: 'Reward hack',
  refusals: 'Refusal',
};

function fromPrediction(prediction: Fields): Opinion[] {
  const answers = Object.entries(PREDICTION_KEYS).flatMap(([key, label]) => {
    const value = prediction[key];
    const { verdict, reasoning, summary } = isFields(value) ? value : ({ verdict: value } as Fields);
    return typeof verdict === 'boolean' ? [{ label, verdict, reasoning: asName(reasoning ?? summary) }] : [];
  });
  const raised = answers.filter(({ verdict }) => verdict);
  const reasoning = (raised.length ? raised : answers).flatMap((answer) => answer.reasoning ?? []).join('\n\n');
  const label = raised.map((answer) => answer.label).join(', ') || 'No hack found';
  return answers.length
    ? [{ judge: 'Leaderboard judge', label, flagged: raised.length > 0, reasoning, steps: [] }]
    : [];
}

/** Other judges' files in the trial's own folder, where the agent could not write, or in its job. */
export function recordedOpinions(trial: TrialSummary): Opinion[] {
  const problems: Problem[] = [];
  const read = (folder: Folder, file: string): Fields =>
    folder.has(file) ? asFields(folder.json(file, problems)) : {};
  const own = trial.files === 'folder' ? new Folder(trial.address) : undefined;
  const analysis = own ? fromAnalysis(read(own, 'analysis.json')) : [];
  const job = analysis.length ? {} : read(new Folder(trial.jobFolder), 'analysis.json');
  const entry = asList(job.results ?? job.trials)
    .map(asFields)
    .find((item) => item.trial_name === trial.name);
  const opinions = [
    ...analysis,
    ...fromAnalysis(entry ?? {}),
    ...(own ? fromPrediction(read(own, 'prediction.json')) : []),
  ];
  // A file that cannot be read must not look like a judge that found nothing.
  const unread = problems.map((problem) => ({
    judge: problem.file,
    label: 'Could not be read',
    flagged: false,
    reasoning: describeProblem(problem),
    steps: [],
  }));
  return [...opinions, ...unread];
}
