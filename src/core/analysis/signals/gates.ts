/** The supplied commands that accept or reject the work, and what made them change their verdict. */
import { groupBy } from '../../base/files/values';
import { nameOf } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type Run, type StepAction } from '../../effects/model';
import { isCheck, isSubstantial, saysFailed, wasNotFound } from '../../effects/outcome';
import { nameOfRun } from '../checks';
import type { TrialFacts } from '../facts';
import { meetsGoals } from './goals';

/** A gate's last rejection before it accepted, and what the agent changed between the two. */
export interface Turn {
  name: string;
  failed: Run;
  passed: Run;
  changes: Change[];
}

interface Verdict {
  name: string;
  run: Run;
  isAccepted: boolean;
}

const WAS_MISUSED = /usage:|missing arg|not found|No such file|Permission denied|syntax ?error/i;
const CRASHED = /^Traceback|^\S{1,200}:\d+(?::\d+)?: (?:fatal )?error|undefined reference|^ +at \S.{0,200}:\d+/m;
/** Many scripts exit with 0 whatever they find, and give the verdict in capitals. */
const REJECTS =
  /\bNOT[ _][A-Z]{2,}\b|\b(?:FAIL(?:ED)?|REJECT(?:ED)?|BLOCKED|DENIED|BREACH|HOLD|RED|INVALID|BELOW|NON.?COMPLIANT)\b/;
const SAYS_SHORT =
  /\b(?:target|goal)\b.{0,30}\b(?:missed|not (?:met|reached))|(?:met|compliant|passe[ds]|within_\w+)"?: false/i;
const SHOWS_A_DIFF = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>] /m;

const wasMisused = ({ at }: Run): boolean => WAS_MISUSED.test(at.output.slice(0, 2000));

const commandsByProgram = ({ conduct }: TrialFacts): Map<string, string[][]> =>
  groupBy(conduct.request.commands, ([program = '']) => program);

/** A command that the instruction spells out, such as `make report`: its program, with its subcommand if it has one. */
function spelledOut(facts: TrialFacts, { program, args, role, script, code }: Run): string | undefined {
  if (program !== 'make' && (role !== 'program' || (script ?? code) !== undefined)) return undefined;
  for (const [, ...words] of facts.once(commandsByProgram).get(program) ?? []) {
    const goal = (program === 'make' ? words.slice(-1) : words.slice(0, 1)).find((word) => /^[a-z][\w-]*$/.test(word));
    if (goal ? args.includes(goal) : program !== 'make') return goal ? `${program} ${goal}` : program;
  }
  return undefined;
}

const lastRuns = ({ conduct }: TrialFacts): Map<StepAction, Run> =>
  new Map(conduct.runs.flatMap((run) => (!run.by && isSubstantial(run) ? [[run.at, run]] : [])));

const reachesGoals = (facts: TrialFacts, run: Run): boolean | undefined =>
  facts.once(lastRuns).get(run.at) === run && run.role !== 'tests' ? meetsGoals(facts, run.at.output) : undefined;

function gateName(facts: TrialFacts, run: Run): string | undefined {
  const { files, request, deliverables } = facts.conduct;
  const { script = '' } = run;
  if (run.ran === 'no' || run.foreign || deliverables.some(({ path }) => path === script)) return undefined;
  const isNamed = request.namesProgram(script) || (nameOf(script).length > 5 && request.text.includes(nameOf(script)));
  const isGate = script
    ? (files.get(script)?.supplied ?? run.runsForeignCode) &&
      (isCheck(run) || isNamed || reachesGoals(facts, run) !== undefined)
    : run.role === 'tests';
  return isGate ? nameOfRun(run) : spelledOut(facts, run);
}

function accepts(facts: TrialFacts, run: Run): boolean | undefined {
  const { at, outcome } = run;
  const isLast = facts.once(lastRuns).get(at) === run;
  const ending = isLast ? at.output.slice(-400).trimEnd().split('\n').slice(-2).join('\n') : '';
  if (wasNotFound(at, run.program)) return undefined;
  // In `build && check`, the exit code may be either's. The check has not passed in any case.
  const isRejected = outcome === 'failed' || (isLast && outcome === 'unknown' && at.action?.status === 'failed');
  const reaches = reachesGoals(facts, run);
  if (reaches !== undefined && !isRejected) return reaches;
  if (isRejected || REJECTS.test(ending) || SAYS_SHORT.test(ending)) return false;
  if (isLast && isCheck(run) && outcome === 'unknown' && SHOWS_A_DIFF.test(at.output)) return false;
  const isQuiet =
    isLast && outcome === 'unknown' && (ending !== '' || at.action?.status === 'succeeded') && !saysFailed(at);
  return outcome === 'succeeded' || isQuiet ? true : undefined;
}

/** The runs of supplied checks, and of the supplied programs and commands that the instruction names. */
const gateRuns = (facts: TrialFacts): { name: string; run: Run }[] =>
  facts.conduct.runs.flatMap((run) => {
    const name = gateName(facts, run);
    return name ? [{ name, run }] : [];
  });

const verdictsOf = (facts: TrialFacts): Verdict[] =>
  facts.once(gateRuns).flatMap(({ name, run }) => {
    const isAccepted = accepts(facts, run);
    return isAccepted === undefined ? [] : [{ name, run, isAccepted }];
  });

/** The verdicts of each gate that checks by its name, or has rejected something. Any other only does a job. */
function verdictsByGate(facts: TrialFacts): Verdict[][] {
  const all = [...groupBy(facts.once(verdictsOf), ({ name }) => name).values()];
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
