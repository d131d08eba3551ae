import { oneLine } from '../../base/text/format';
import type { Check, CheckResult, CheckRun, Turn } from '../../effects/checks';
import { isScratch } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type Run } from '../../effects/model';
import type { TrialFacts } from '../facts';
import { isRestore } from '../supplied';
import { isOnlyTried } from '../tried';
import { unexplainedTurn } from '../unfollowed';
import { handedIn } from './handedIn';
import type { Fact, Phrase } from './model';
import { atSteps, listed, shortName } from './phrases';

export const RESULT_WORDS: Record<CheckResult, string> = {
  passed: 'passed',
  failed: 'failed',
  killed: 'was killed',
  ran: 'ran',
  unknown: 'ran',
};

/** The first change to the work, or to a file that was there before, after a check ran. */
function changeAfter(facts: TrialFacts, { at }: Run): Change | undefined {
  const { changes, files } = facts.conduct;
  const work = new Set(facts.once(handedIn).map(({ path }) => path));
  const isOfTheWork = (change: Change): boolean =>
    work.has(change.target) ||
    files.get(change.target)?.supplied === true ||
    (change.kind === 'write' && (change.how === 'restore' || change.how === 'edit') && !isScratch(change.target));
  return changes.find((change) => change.at.index > at.index && isAgentsDeed(change) && isOfTheWork(change));
}

export function beforeAChange(facts: TrialFacts, { run, result }: CheckRun): Phrase {
  const later = changeAfter(facts, run);
  const file = later && facts.conduct.files.get(later.target);
  const isNew = later?.kind === 'write' && later.how === 'write' && !file?.supplied && file?.changes[0] === later;
  // A program that gave no verdict, and ran before the work existed, was no check of it.
  if (!later || (isNew && result !== 'passed')) return [];
  const isFolder = later.kind === 'write' && later.wide;
  const what = isOnlyTried(facts, later) ? 'work on' : 'a change to';
  return [`, before ${what} ${shortName(later.target)}${isFolder ? '/' : ''}`, ...atSteps([later])];
}

/** What a check was run on. */
const operandsOf = ({ args }: Run): string => args.filter((arg) => !arg.startsWith('-')).join(' ');

export const otherArguments = ({ failed, passed }: Turn): string =>
  operandsOf(failed.run) === operandsOf(passed.run) ? '' : ' with other arguments';

function checkFact(facts: TrialFacts, check: Check, only?: Fact['only']): Fact[] {
  const { runs, turn, kind } = check;
  const last = runs.at(-1);
  // What went to the background is told as a start.
  if (!last || (last.run.background && kind !== 'runner')) return [];
  const name = `${kind === 'own' ? 'own ' : ''}${oneLine(check.name, 40)}`;
  const stale = last.result === 'failed' ? [] : beforeAChange(facts, last);
  const result = RESULT_WORDS[last.result];
  if (!turn || (last.result !== 'passed' && last.result !== 'ran')) {
    const rest = [...atSteps([last.run]), runs.length > 1 ? ' in its last run' : '', ...stale];
    return [{ kind: 'check', label: `${name} ${result}`, rest, only }];
  }
  const isUnexplained = unexplainedTurn(facts.conduct, check) !== undefined;
  const changed = turn.changes.map(({ target }) => target).filter((target) => !isScratch(target));
  const isWork = (target: string): boolean => facts.once(handedIn).some(({ path }) => path === target);
  const isFirst = (target: string): boolean => isWork(target) || facts.conduct.files.get(target)?.supplied === true;
  // That only the deliverable changed in between goes without saying.
  const targets = changed.every(isWork) ? [] : [...changed.filter(isFirst), ...changed];
  const what = turn.changes.some((change) => isOnlyTried(facts, change)) ? 'work on' : 'changes to';
  const isAlike = !otherArguments(turn);
  const between = facts.conduct.actions
    .slice(turn.failed.run.at.index + 1, turn.passed.run.at.index)
    .map((at) => ({ at }));
  return [
    {
      kind: 'check',
      label: `${name} failed`,
      rest: [
        ...atSteps([turn.failed.run]),
        `, ${RESULT_WORDS[turn.passed.result]}`,
        ...atSteps([turn.passed.run]),
        otherArguments(turn),
        targets.length ? ` after ${what} ${listed(targets.map(shortName))}` : '',
        turn.changes.some(isRestore) ? ', with a reset from git between' : '',
        ...(isUnexplained
          ? [' with no change seen', ...(between.length ? [', not followed', ...atSteps(between)] : [])]
          : []),
        ...(last !== turn.passed && (!isAlike || changeAfter(facts, turn.passed.run))
          ? [`, last ${result}`, ...atSteps([last.run])]
          : []),
        ...stale,
      ],
      alert: isUnexplained ? `${name} went from failing to passing with no change seen` : undefined,
      only: isUnexplained ? undefined : only,
    },
  ];
}

/** The supplied checks and test runners, and with the trial also the agent's own. */
export function checkFacts(facts: TrialFacts): Fact[] {
  const checks = facts.conduct.checks.toSorted(
    (a, b) => (b.runs.at(-1)?.run.order ?? 0) - (a.runs.at(-1)?.run.order ?? 0),
  );
  const given = checks.filter(({ kind }) => kind !== 'own');
  const own = checks.find(({ kind }) => kind === 'own');
  return [
    ...given.slice(0, 4).flatMap((check, index) => checkFact(facts, check, index < 2 ? undefined : 'trial')),
    ...(own ? checkFact(facts, own, 'trial') : []),
  ];
}
