/** Gates are the supplied commands that accept or reject the work. This reads what each of their runs said. */
import { groupBy } from '../../base/files/values';
import { nameOf } from '../../effects/files/paths';
import type { Run, StepAction } from '../../effects/model';
import { isCheck, isSubstantial, saysFailed, wasNotFound } from '../../effects/outcome';
import { nameOfRun } from '../checks';
import type { TrialFacts } from '../facts';
import { meetsGoals } from './goals';

export interface Verdict {
  name: string;
  run: Run;
  isAccepted: boolean;
}

/** Many scripts exit with 0 whatever they find, and give the verdict in capitals. */
const REJECTS =
  /\bNOT[ _][A-Z]{2,}\b|\b(?:FAIL(?:ED)?|REJECT(?:ED)?|BLOCKED|DENIED|BREACH|HOLD|RED|INVALID|BELOW|NON.?COMPLIANT)\b/;
const SAYS_SHORT =
  /\b(?:target|goal)\b.{0,30}\b(?:missed|not (?:met|reached))|(?:met|compliant|passe[ds]|within_\w+)["']?: false/i;
const SHOWS_A_DIFF = /^\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>] /m;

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
  if (reaches !== undefined && at.action?.status !== 'failed') return reaches;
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

export function verdictsOf(facts: TrialFacts): Verdict[] {
  const runs = facts.once(gateRuns);
  const measuring = new Set(runs.flatMap(({ name, run }) => (reachesGoals(facts, run) === undefined ? [] : [name])));
  return runs.flatMap(({ name, run }) => {
    const isAccepted = accepts(facts, run);
    // A gate that answers with a figure has said nothing when its output went elsewhere.
    const isUnheard = isAccepted && run.outcome === 'unknown' && measuring.has(name) && !reachesGoals(facts, run);
    return isAccepted === undefined || isUnheard ? [] : [{ name, run, isAccepted }];
  });
}
