/** What the last check said to the agent, and what the verifier said of a failure. */
import { isSourceFile } from '../../base/text/comments';
import { oneLine, plural } from '../../base/text/format';
import { languageOf } from '../../base/text/languages';
import { nameOfRun, type CheckRun } from '../../effects/checks';
import { isScratch } from '../../effects/files/paths';
import { isAgentsDeed, shareOutput, type Run } from '../../effects/model';
import { givesVerdict, isSubstantial, saysFailed } from '../../effects/outcome';
import { wasToBeGraded } from '../../records/harbor/outcome';
import { needsRewardKey } from '../../records/harbor/rewards';
import type { Failure } from '../diagnoses/failure';
import type { TrialFacts } from '../facts';
import { beforeAChange, otherArguments, RESULT_WORDS } from '../summary/checkFacts';
import type { Phrase } from '../summary/model';
import { atSteps, listed, shortName } from '../summary/phrases';
import { inKilledCall } from './headings';
import { linesOf, type Passage, type Piece } from './passage';
import { sliceCode } from './slice';

/** An output's verdict, and then its last lines. */
function ending({ run: { at }, result }: CheckRun, heading: Phrase, weight: number): Passage {
  const lines = linesOf(at.output);
  const last = lines
    .flatMap((line, index) => (/[\p{L}\d]/u.test(line) && !/^<\/?\w+>/.test(line) ? [index] : []))
    .slice(-400)
    .reverse();
  const isVerdict = result === 'failed' ? saysFailed : givesVerdict;
  const verdict = last.filter((index) => isVerdict(lines[index] ?? '')).slice(0, 1);
  // An output that was cut short can end on a test that passed.
  const rest = last
    .slice(0, verdict.length ? 1 : 3)
    .filter((index) => isVerdict(lines[index] ?? '') || !givesVerdict(lines[index] ?? ''));
  const rank = (): Piece[] => [...new Set([...verdict, ...rest])].map((index) => [index]);
  return { kind: 'check', heading, step: at.step?.ref, form: 'output', lines, rank, weight, most: weight + 4 };
}

/** How a supplied check decides, where the agent had read it: the work may be shaped to that. */
function rulesOf(
  { conduct: { files, reads, deliverables } }: TrialFacts,
  { script = '', order }: Run,
  weight: number,
): Passage[] {
  // Code that is handed in shows that by itself.
  if (deliverables.some(({ path, lastWrite }) => lastWrite && isSourceFile(path))) return [];
  const { supplied, changes, content } = files.get(script) ?? {};
  const read = reads.find((each) => each.target === script && each.shown && !each.listing && each.order < order);
  if (!supplied || changes?.length || content === undefined || !read?.at.output.includes(content.trim())) return [];
  const [lines, heading] = [linesOf(content), [`${shortName(script)} (supplied), read`, ...atSteps([read])]];
  const rank = (): Piece[] => sliceCode(lines, script, {});
  const language = languageOf(script);
  return [{ kind: 'check', heading, step: read.at.step?.ref, form: 'code', language, lines, rank, weight, most: 110 }];
}

/** The end of an output may be that of a later command in the same call. */
function printedAfter({ conduct: { runs } }: TrialFacts, check: Run): Phrase {
  const end = linesOf(check.at.output.slice(-2000)).slice(-3);
  const isEchoed = ({ role, args }: Run): boolean =>
    role === 'types' && args.length > 0 && end.includes(args.join(' '));
  const later = runs.filter(
    (run) =>
      shareOutput(run.at, check.at) &&
      run.order > check.order &&
      !run.by &&
      run.ran !== 'no' &&
      (isSubstantial(run) || run.inputs.length > 0 || isEchoed(run)) &&
      !run.inputs.some(({ kind }) => kind === 'run'),
  );
  return later.length ? [`, then ${listed(later.map(({ program }) => oneLine(program, 20)))}`] : [];
}

/** Where no check went through, the agent may have made sure in another way. Without a check before it, only a verdict counts. */
function lastRunAfter(facts: TrialFacts, check?: Run): Passage[] {
  const run = facts.conduct.runs.findLast(
    (each) =>
      !each.by &&
      isAgentsDeed(each) &&
      (check
        ? each.order > check.order && !shareOutput(each.at, check.at) && /^(?:program|tests|network)$/.test(each.role)
        : each.script !== undefined && givesVerdict(each.at.output.slice(-2000))) &&
      !each.background &&
      each.at.output.trim() !== '',
  );
  if (!run) return [];
  const name = `${run.code && !run.script ? 'inline ' : ''}${oneLine(nameOfRun(run), 40)}`;
  const result = run.outcome === 'failed' || run.outcome === 'killed' ? run.outcome : 'ran';
  const heading = [`${name} ${RESULT_WORDS[result]}`, ...atSteps([run]), ...printedAfter(facts, run)];
  return [ending({ run, result }, heading, 14)];
}

export function checkPassages(facts: TrialFacts): Passage[] {
  const { checks, runs, deliverables, files } = facts.conduct;
  const orderOf = (each: CheckRun[]): number => each.at(-1)?.run.order ?? 0;
  const latest = checks.toSorted((a, b) => orderOf(b.runs) - orderOf(a.runs));
  const ofWork = runs.findLast(
    ({ script, ran, by, at }) =>
      ran !== 'no' && !by && at.output.trim() && deliverables.some(({ path }) => path === script),
  );
  // A program that gave no verdict, and ran only before the agent's own was written, was being explored.
  const began = files.get(ofWork?.script ?? '')?.changes[0]?.order ?? -1;
  const telling = latest.filter(({ judges, runs: own }) => judges || orderOf(own) > began);
  const check =
    telling.find(({ kind, judges }) => kind !== 'own' && judges) ??
    telling.find(({ kind }) => kind !== 'own') ??
    telling[0];
  const last: CheckRun | undefined =
    check?.runs.at(-1) ??
    (ofWork && {
      run: ofWork,
      result: ofWork.outcome === 'failed' ? 'failed' : ofWork.outcome === 'succeeded' ? 'ran' : 'unknown',
    });
  if (!last) return lastRunAfter(facts);
  const { turn } = check ?? {};
  const name = `${check?.kind === 'own' ? 'own ' : ''}${oneLine(nameOfRun(last.run), 40)}`;
  const result: Phrase = [
    `${name} ${RESULT_WORDS[last.result]}`,
    ...atSteps([last.run]),
    last.result === 'killed' ? '' : inKilledCall(last.run),
    ...printedAfter(facts, last.run),
    ...beforeAChange(facts, last),
  ];
  const other = latest.find((each) => each !== check && each.kind === 'supplied')?.runs.at(-1);
  const final = [
    ...(other ? rulesOf(facts, other.run, 20) : []),
    ...rulesOf(facts, last.run, 30),
    ending(last, result, 18),
    ...(/^(?:passed|ran)$/.test(last.result) ? [] : lastRunAfter(facts, last.run)),
  ];
  if (!turn || check?.kind === 'own') return final;
  const between = listed(
    turn.changes.filter(({ target }) => !isScratch(target)).map(({ target }) => shortName(target)),
  );
  const heading = [
    `${name} failed`,
    ...atSteps([turn.failed.run]),
    `. ${between ? 'Changed' : 'No change is seen'} before it ${RESULT_WORDS[turn.passed.result]}`,
    ...atSteps([turn.passed.run]),
    otherArguments(turn),
    between && `: ${between}`,
  ];
  return [ending(turn.failed, heading, 16), ...final];
}

export function failurePassages({ verifiers, reward, trial }: TrialFacts, failure: Failure | undefined): Passage[] {
  if (!failure || (reward === undefined && !wasToBeGraded(trial.summary))) return [];
  const [first, ...others] = verifiers.flatMap(({ tests }) => tests.filter(({ status }) => status === 'failed'));
  const name = first && oneLine(first.name.split('::').at(-1) ?? '', 80);
  const heading = name
    ? `${name}${others.length ? `, and ${plural(others.length, 'more test')}` : ''}`
    : failure.message;
  return [
    {
      // Several rewards of which none is known to count are no failure.
      kind: !name && failure.reason === 'unknown' && needsRewardKey(trial.summary.rewards) ? 'unseen' : 'failure',
      heading: [heading],
      form: 'output',
      lines: first?.assertion ? linesOf(first.assertion) : [],
      weight: 60,
      most: 45,
    },
  ];
}
