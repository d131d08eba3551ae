import { InputError } from '../../base/files/errors';
import { Folder, relativeName } from '../../base/files/folder';
import { sha256 } from '../../base/files/hash';
import { asFields, asList, asName, byCodePoint, isFields, type Fields } from '../../base/files/values';
import { Redactor } from '../../base/redact';
import { plainText, prettyJson } from '../../base/text/terminal';
import { TERMINAL_BENCH_RESULT } from '../../records/harbor/terminalBench';
import { folderOf, trajectoryEntries } from '../../records/harbor/trial';
import type { Audit } from '../../review/audit';
import { caseIds } from '../../review/caseIds';
import { exportManualReview, seenFor } from '../../review/manualReviewExport';
import { drawOf, isRead } from '../../review/sample';
import { scoreJob, type GroupScore } from '../../review/scores/groups';
import { hashFile } from '../../review/staleness';
import { allMarks } from '../../review/standing';
import { adjudicationOf } from '../../review/vocabulary';
import { DEFAULT_RUBRIC } from '../judge/rubric';
import { casePage, deservesAPage } from '../reports/casePage';
import { PACKAGE_FORMAT, type AuthorStatement } from './packageFolder';
import { packageMetrics, type CaseMap } from './packageMetrics';
import { packageReadme } from './packageReadme';

function buildCaseMap(audit: Audit, scores: GroupScore[]): CaseMap {
  return {
    reward_key: audit.review.rewardKey ?? null,
    groups: scores.map((score) => ({
      group: score.group,
      unnamed_trials: score.unnamed_trials,
      reducer: score.reducer ?? undefined,
      has_score: score.raw.score !== null,
    })),
    cases: [...caseIds(audit.trials)].map(([audited, caseId]) => {
      const { trial, reward, standing } = audited;
      return {
        case_id: caseId,
        trial_name: trial.name,
        task_slug: trial.task,
        group: trial.group,
        scored: !trial.apart,
        reward: reward ?? null,
        judge_label: standing.judgeLabel ? adjudicationOf(standing.judgeLabel) : null,
        adjudication: standing.verdict ? adjudicationOf(standing.verdict) : null,
        seen: seenFor(audited) ?? null,
        read: isRead(audited),
      };
    }),
    sample: drawOf(audit) ?? null,
  };
}

const distinct = <T>(values: T[]): T[] =>
  [...new Map(values.map((value) => [JSON.stringify(value), value]))]
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([, value]) => value);

function buildManifest({ job, trials, review }: Audit, author: AuthorStatement): Fields {
  const folder = new Folder(job.folder);
  const originals = [
    ...['result.json', 'config.json', 'lock.json', TERMINAL_BENCH_RESULT]
      .filter((file) => folder.has(file))
      .map((file) => [file, hashFile(folder, file)]),
    ...trials.flatMap(({ trial }) => {
      const files = [
        ...(trial.hasResult ? [trial.terminalBench ? TERMINAL_BENCH_RESULT : 'result.json'] : []),
        ...trajectoryEntries(trial).map(({ file }) => file),
      ];
      return files.map((file) => [
        trial.files === 'lone' ? file : `${relativeName(job.folder, trial.address)}/${file}`,
        hashFile(folderOf(trial), file),
      ]);
    }),
  ];
  const judgements = trials.flatMap((audited) => audited.review?.judgement ?? []);
  return {
    format: PACKAGE_FORMAT,
    status: 'local, unofficial audit',
    run: {
      job_id: job.result?.id ?? null,
      job_name: asName(job.config?.job_name) ?? null,
      harbor: asFields(folder.json('lock.json', [])).harbor ?? null,
      agents: distinct(
        trials.map(({ trial }) => ({
          name: trial.agent ?? null,
          version: trial.agentVersion ?? null,
          model: trial.model ?? null,
          dataset: trial.dataset ?? null,
        })),
      ),
      datasets: asList(job.config?.datasets)
        .map(asFields)
        .map(({ name, version, ref }) => ({ name, version, ref })),
      task_commits: distinct(trials.flatMap(({ trial }) => trial.taskSource?.commit ?? [])),
    },
    author,
    reviewers: distinct(trials.flatMap((audited) => allMarks(audited.review).map(({ reviewer }) => reviewer))),
    imported: review.import ? { file: review.import.source, sha256: review.import.sha256 } : null,
    judges: distinct(
      judgements.map(({ model, settings, rubricSha256 }) => ({ model, settings, rubric_sha256: rubricSha256 })),
    ),
    originals_sha256: Object.fromEntries(originals),
  };
}

function rubricText({ trials, review }: Audit): string {
  const used = distinct(
    trials.flatMap((audited) => review.rubrics.get(audited.review?.judgement?.rubricSha256 ?? '') ?? []),
  );
  if (used.length) return used.join('\n\n---\n\n');
  return `No judge run is recorded in the journals. This is Trajectory Review's default rubric; imported decisions may have followed another.\n\n${DEFAULT_RUBRIC}`;
}

/** Two names that differ only in a private path would be counted as one. */
function refuseMergedNames(whole: CaseMap, redacted: CaseMap): void {
  for (const key of ['trial_name', 'task_slug', 'group'] as const) {
    const count = ({ cases }: CaseMap): number => new Set(cases.map((item) => item[key])).size;
    if (count(whole) !== count(redacted))
      throw new InputError(
        `Two values of ${key} differ only in what must be redacted, so the package's scores would be wrong.`,
      );
  }
}

/** The package's files by name. The same state gives the same bytes: nothing here reads a clock or a location. */
export function buildPackage(audit: Audit, author: AuthorStatement, withCases: boolean): Map<string, string> {
  const { job } = audit;
  const jobsDir = asName(job.config?.jobs_dir);
  const redactor = new Redactor({
    roots: { JOB_ROOT: [job.folder], JOBS_DIR: [/^(?:\/|\w:)/.test(jobsDir ?? '') ? jobsDir : undefined] },
    names: audit.trials.flatMap(({ trial }) => [trial.name, trial.task, trial.taskName ?? trial.task]),
  });
  const scores = scoreJob(audit);
  const review = exportManualReview([audit], job.folder);
  const whole = buildCaseMap(audit, scores);
  const map = redactor.json(whole) as CaseMap;
  refuseMergedNames(whole, map);
  const shared = redactor.json(review) as typeof review;
  const files = new Map([
    ['manual-review.json', prettyJson(shared)],
    ['case-map.json', prettyJson(map)],
    [
      'audit-metrics.json',
      prettyJson(packageMetrics(map, new Map(shared.decisions.map((item) => [item.trial_name, item.adjudication])))),
    ],
    ['manifest.json', prettyJson(redactor.json(buildManifest(audit, author)))],
    ['rubric.md', plainText(redactor.text(rubricText(audit)))],
  ]);
  for (const name of ['result', 'config']) {
    const original = job.result ? new Folder(job.folder).json(`${name}.json`, []) : undefined;
    if (isFields(original)) files.set(`job-${name}.json`, prettyJson(redactor.json(original)));
  }
  const cases = withCases ? [...caseIds(audit.trials)].filter(([audited]) => deservesAPage(audited)) : [];
  const pages = cases.map(([audited, caseId], index) => {
    // An imported id can be any text.
    const file = `${/^case-\d+$/.test(caseId) ? caseId : `case-imported-${index + 1}`}.md`;
    files.set(file, casePage(audited, redactor));
    return { file, audited };
  });
  files.set('README.md', redactor.text(packageReadme(audit, scores, review, pages, redactor.summary())));
  const sums = [...files].sort(([a], [b]) => byCodePoint(a, b)).map(([name, text]) => `${sha256(text)}  ${name}\n`);
  return files.set('SHA256SUMS', sums.join(''));
}
