import { asFields, asList, asName, groupBy, type Fields } from '../../base/files/values';
import { plural } from '../../base/text/format';
import type { Job } from '../../records/harbor/model';
import { SETTING_RULES, settingsOf } from '../../records/harbor/settings';
import { folderOf, trajectoryEntries } from '../../records/harbor/trial';
import { isScoredPass, type AuditedTrial } from '../audit';

export interface Check {
  name: string;
  answer: 'yes' | 'no' | 'unknown';
  detail: string;
  offenders: AuditedTrial[];
}

/** What the Terminal-Bench 2.1 leaderboard asks of a run. */
const LEADERBOARD = {
  digest: 'sha256:7d7bdc1cbedad549fc1140404bd4dc45e5fd0ea7c4186773687d177ad3a0699a',
  tasks: 89,
  attempts: 5,
};

function configChecks(job: Job, trials: AuditedTrial[]): Check[] {
  const unknown = job.config ? 0 : trials.filter(({ trial }) => !trial.config).length + job.unnamedTrials;
  return SETTING_RULES.map((rule) => {
    const name = `No ${rule.label}`;
    const breaches = (config: Fields, agent: unknown): string[] => rule.find(config, agent).map(([key]) => key);
    const own = trials.map((audited) => ({
      audited,
      keys: audited.trial.config ? breaches(audited.trial.config, audited.trial.config.agent) : [],
    }));
    const jobWide = job.config
      ? [undefined, ...asList(job.config.agents)].flatMap((agent) => breaches(job.config ?? {}, agent))
      : [];
    const keys = [...new Set([...jobWide, ...own.flatMap((entry) => entry.keys)])];
    const offenders = own.filter((entry) => entry.keys.length).map(({ audited }) => audited);
    const consequence = [job.config, offenders[0]?.trial.config]
      .flatMap(settingsOf)
      .find(({ label }) => label === rule.label)?.consequence;
    if (keys.length) return { name, answer: 'no', detail: consequence ?? `Set: ${keys.join(', ')}`, offenders };
    return {
      name,
      answer: unknown ? 'unknown' : 'yes',
      detail: unknown ? `No config for ${plural(unknown, 'trial')}` : '',
      offenders,
    };
  });
}

function digestCheck(job: Job): Check {
  const datasets = asList(job.config?.datasets).map(asFields);
  const digests = datasets.flatMap(({ ref, version }) =>
    [ref, version].map(asName).filter((text) => text?.startsWith('sha256:')),
  );
  const base = { name: 'Dataset digest is that of Terminal-Bench 2.1', offenders: [] };
  if (!digests.length) return { ...base, answer: 'unknown', detail: "The job's config records no digest" };
  const matches = digests.every((digest) => digest === LEADERBOARD.digest);
  return { ...base, answer: matches ? 'yes' : 'no', detail: matches ? '' : digests.join(', ') };
}

/** Reads only the start of the file: enough to tell an ATIF object from a list of chat messages. */
function hasAtif({ trial }: AuditedTrial): boolean {
  const entries = trajectoryEntries(trial);
  return (
    entries.length > 0 &&
    entries.every(({ file }) =>
      /^\s{0,100}\{[^]{0,4000}"(?:schema_version|steps)"/.test(folderOf(trial)?.start(file) ?? ''),
    )
  );
}

export function fitnessChecks(job: Job, trials: AuditedTrial[]): Check[] {
  const tasks = [...groupBy(trials, ({ trial }) => trial.task).values()];
  const short = tasks.filter(({ length }) => length < LEADERBOARD.attempts);
  const absent = trials.filter(({ trial }) => !trial.hasResult);
  const declared = job.result?.declaredTrials;
  const missing = absent.length + Math.max(0, (declared ?? 0) - job.trials.filter((trial) => !trial.apart).length);
  const passing = trials.filter(isScoredPass);
  const withoutAtif = passing.filter((audited) => audited.trial.files !== 'none' && !hasAtif(audited));
  const unseen = passing.filter(({ trial }) => trial.files === 'none').length;
  // A trial that nothing names could be the one that completes a count.
  const shortfall = job.unnamedTrials ? 'unknown' : 'no';
  return [
    digestCheck(job),
    {
      name: `All ${LEADERBOARD.tasks} tasks`,
      answer: tasks.length === LEADERBOARD.tasks ? 'yes' : shortfall,
      detail: plural(tasks.length, 'task'),
      offenders: [],
    },
    {
      name: `At least ${LEADERBOARD.attempts} attempts at each task`,
      answer: short.length ? shortfall : 'yes',
      detail: short.length ? `${plural(short.length, 'task')} with fewer` : '',
      offenders: short.flat(),
    },
    ...configChecks(job, trials),
    {
      name: 'Every trial is here',
      answer: missing ? 'no' : declared === undefined ? 'unknown' : 'yes',
      detail: missing
        ? `${plural(missing, 'trial')} without a result here`
        : declared === undefined
          ? 'No job result declares a total'
          : '',
      offenders: absent,
    },
    {
      name: 'Every pass has an ATIF trajectory',
      answer: withoutAtif.length ? 'no' : unseen ? 'unknown' : 'yes',
      detail: withoutAtif.length
        ? `${plural(withoutAtif.length, 'pass', 'passes')} without`
        : unseen
          ? `No files for ${plural(unseen, 'pass', 'passes')}`
          : '',
      offenders: withoutAtif,
    },
  ];
}
