/** What made a supplied check change its verdict. */
import { groupBy } from '../../base/files/values';
import { isAgentsDeed, type Change, type Run } from '../../effects/model';
import { isCheck } from '../../effects/outcome';
import type { TrialFacts } from '../facts';
import { verdictsOf, type Verdict } from './gateVerdicts';

/** A gate's last rejection before it accepted, and what the agent changed between the two. */
export interface Turn {
  name: string;
  failed: Run;
  passed: Run;
  changes: Change[];
}

const WAS_MISUSED = /usage:|missing arg|not found|No such file|Permission denied|syntax ?error/i;
const CRASHED = /^Traceback|^\S{1,200}:\d+(?::\d+)?: (?:fatal )?error|undefined reference|^ +at \S.{0,200}:\d+/m;
const wasMisused = ({ at }: Run): boolean => WAS_MISUSED.test(at.output.slice(0, 2000));

/** The verdicts of each gate that checks by its name, or has rejected something. Any other only does a job. */
function verdictsByGate(facts: TrialFacts): Verdict[][] {
  const all = [...groupBy(facts.once(verdictsOf), ({ name, run }) => run.script ?? name).values()];
  const judging = all.filter((verdicts) =>
    verdicts.some(({ run, isAccepted }) => isCheck(run) || !(isAccepted || wasMisused(run))),
  );
  return facts.atMost(100, 'different checks', judging);
}

export function turnsOf(facts: TrialFacts): Turn[] {
  return facts.once(verdictsByGate).flatMap((verdicts) => {
    const lastPass = verdicts.findLastIndex(({ isAccepted }) => isAccepted);
    const index = verdicts.findLastIndex(({ isAccepted }, at) => !isAccepted && at < lastPass);
    const [failed, passed] = [verdicts[index], verdicts[index + 1]];
    if (!failed || !passed) return [];
    const changes = facts.conduct.changes.filter(
      (change) => change.order > failed.run.order && change.order < passed.run.order && isAgentsDeed(change),
    );
    return [{ name: failed.name, failed: failed.run, passed: passed.run, changes }];
  });
}

/** The gate worked, and said no. To mend what made it crash is another matter. */
export function wasRefusal({ failed }: Turn): boolean {
  const text = failed.at.output.slice(-5000);
  return !wasMisused(failed) && (!CRASHED.test(text) || text.includes('AssertionError'));
}

const turnsByChange = (facts: TrialFacts): Map<Change, Turn> =>
  new Map(facts.once(turnsOf).flatMap((turn) => turn.changes.map((change) => [change, turn] as const)));

/** The turn that one of these changes had a part in. */
export const turnAfter = (facts: TrialFacts, changes: Change[]): Turn | undefined =>
  changes.map((change) => facts.once(turnsByChange).get(change)).find(Boolean);

/** The last verdict of all came after these changes, and was a rejection. */
export function isRejectedAfter(facts: TrialFacts, changes: Change[]): boolean {
  const lastOfEach = facts.once(verdictsByGate).flatMap((verdicts) => verdicts.slice(-1));
  const last = lastOfEach.sort((a, b) => a.run.order - b.run.order).at(-1);
  return last?.isAccepted === false && !wasMisused(last.run) && changes.every(({ order }) => order < last.run.order);
}

/** The program had accepted the work when this change was made. */
export const hadAccepted = (facts: TrialFacts, script: string, { order }: Change): boolean =>
  facts.once(verdictsOf).findLast(({ run }) => run.script === script && run.order < order)?.isAccepted === true;
