/** Which runs check the work, and what each said. Nothing else decides whether a check passed. */
import { groupBy } from '../base/files/values';
import type { Deliverable } from './deliverables';
import { nameOf } from './files/paths';
import type { Request } from './instruction/request';
import { outputOwner, isAgentsDeed, type Change, type Effects, type Run } from './model';
import { givesVerdict, isSubstantial, neverStarted, saysFailed } from './outcome';

/** `ran` is an exit code of 0 from a program that may only print a score. `unknown` is not even that. */
export type CheckResult = 'passed' | 'failed' | 'killed' | 'ran' | 'unknown';

export interface CheckRun {
  run: Run;
  result: CheckResult;
}

/** A check's last failure before it went through, and what the agent changed between the two. */
export interface Turn {
  name: string;
  failed: CheckRun;
  passed: CheckRun;
  changes: Change[];
}

/** Every run of a test runner, of a supplied program, or of a script of the agent's that says PASS or FAIL. */
export interface Check {
  name: string;
  kind: 'runner' | 'supplied' | 'own';
  runs: CheckRun[];
  /** It gave its verdict in words, so it is no program that only does a job. */
  judges: boolean;
  turn?: Turn;
}

const SAYS_BROKEN = /\b[1-9]\d{0,6} errors?\b|^Traceback|^(?:ERROR|Error)\b/m;
/** An output that was cut short can hold some tests' lines and no totals. */
const ONE_TEST = /^\S{1,300}::.{1,300} PASSED\b|^PASSED \S{1,300}::/gm;
const MOST_TURNS = 100;

export function nameOfRun({ script, program, role, args, calledTests }: Run): string {
  if (script) return nameOf(script);
  if (calledTests) return calledTests;
  if (role !== 'tests' || !/^(?:npm|pnpm|yarn|cargo|go|make)$/.test(program)) return program;
  const goal = args.find((arg) => /test|check/.test(arg)) ?? 'test';
  return `${program} ${program === 'npm' && goal !== 'test' && args[0] === 'run' ? 'run ' : ''}${goal}`;
}

function resultOf({ outcome, role }: Run, said: string): CheckResult {
  if (outcome === 'killed' || outcome === 'failed') return outcome;
  if (saysFailed(said) || (outcome !== 'succeeded' && SAYS_BROKEN.test(said))) return 'failed';
  if (givesVerdict(said.replace(ONE_TEST, '')) || (outcome === 'succeeded' && role === 'tests')) return 'passed';
  return outcome === 'succeeded' ? 'ran' : 'unknown';
}

function turnOf(name: string, runs: CheckRun[], { changes }: Effects): Turn | undefined {
  const wentThrough = ({ result }: CheckRun): boolean => result === 'passed' || result === 'ran';
  const lastPass = runs.findLastIndex(wentThrough);
  const index = runs.findLastIndex(({ result }, at) => result === 'failed' && at < lastPass);
  const [failed, passed] = [runs[index], runs.slice(index + 1).find(wentThrough)];
  if (!failed || !passed) return undefined;
  const isBetween = ({ order }: Change): boolean => order > failed.run.order && order < passed.run.order;
  return { name, failed, passed, changes: changes.filter((change) => isBetween(change) && isAgentsDeed(change)) };
}

export function checksOf(effects: Effects, request: Request, deliverables: Deliverable[]): Check[] {
  const { runs, files } = effects;
  const isWork = new Set(deliverables.map(({ path }) => path));
  const kindOf = ({ role, script, program, code, at }: Run): Check['kind'] | undefined => {
    if (role === 'tests' || (role === 'program' && at.action?.tool === 'terminal_verify')) return 'runner';
    if (script === undefined)
      return role === 'program' && !code && request.namesProgram(program) ? 'supplied' : undefined;
    return isWork.has(script) || /^(?:source|\.)$/.test(program)
      ? undefined
      : files.get(script)?.supplied
        ? 'supplied'
        : 'own';
  };
  const own = runs.filter((run) => run.ran !== 'no' && !run.foreign && !neverStarted(run));
  // Several calls can share one output, as in a terminal.
  const speakers = groupBy(
    own.filter((run) => !run.by && isSubstantial(run) && run.role !== 'builds' && run.role !== 'installs'),
    ({ at }) => outputOwner(at),
  );
  const saidBy = (run: Run): string => {
    const { at } = run;
    const peers = speakers.get(outputOwner(at)) ?? [];
    const rivals = peers.filter((peer) => peer.target !== run.target && (kindOf(peer) ?? 'own') !== 'own');
    const isHeard = rivals.length === 0 && (kindOf(run) !== 'own' || peers.at(-1)?.target === run.target);
    return isHeard ? at.output.slice(-20_000) : '';
  };
  const groups = groupBy(
    own.filter((run) => kindOf(run)),
    (run) => run.script ?? nameOfRun(run),
  );
  return [...groups.values()].flatMap((group, index): Check[] => {
    const [first] = group as [Run];
    const said = group.map(saidBy);
    const results = group.map((run, at) => ({ run, result: resultOf(run, said[at] ?? '') }));
    const [name, kind = 'own'] = [nameOfRun(first), kindOf(first)];
    const judges = kind === 'runner' || said.some(givesVerdict);
    if (kind === 'own' && !judges) return [];
    return [
      { name, kind, judges, runs: results, turn: index < MOST_TURNS ? turnOf(name, results, effects) : undefined },
    ];
  });
}
