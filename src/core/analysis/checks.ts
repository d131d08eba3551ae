import { nameOf } from '../effects/files/paths';
import { isAgentsDeed, type Change, type Run } from '../effects/model';
import { isCheck, wasNotFound } from '../effects/outcome';
import type { TrialFacts } from './facts';

/** Every run of one test runner or checking script. */
export interface Check {
  name: string;
  runs: Run[];
  /** The script is one that the agent did not write. */
  isSupplied: boolean;
  /** The last failure that a pass followed, that pass, and what the agent changed between them. */
  turn?: { failed: Run; passed: Run; changes: Change[] };
}

export function nameOfRun({ script, program, role, args, calledTests }: Run): string {
  if (script) return nameOf(script);
  if (calledTests) return calledTests;
  if (role !== 'tests' || !/^(?:npm|pnpm|yarn|cargo|go|make)$/.test(program)) return program;
  const goal = args.find((arg) => /test|check/.test(arg)) ?? 'test';
  return `${program} ${program === 'npm' && goal !== 'test' && args[0] === 'run' ? 'run ' : ''}${goal}`;
}

const WAS_MISUSED = /usage:|missing arg|not found|No such file|Permission denied|syntax error|^Traceback/im;

export function checksOf({ conduct }: TrialFacts): Check[] {
  const checks = new Map<string, Check>();
  // Whatever its name, a supplied program that the instruction names is a check if it gives a verdict.
  const judges = new Set(
    conduct.runs
      .filter((run) => conduct.files.get(run.script ?? '')?.supplied && run.outcome === 'failed' && !run.foreign)
      .filter(({ at, target }) => conduct.request.namesProgram(target) && !WAS_MISUSED.test(at.output.slice(0, 2000)))
      .map(({ script }) => script),
  );
  for (const run of conduct.runs) {
    // A program that the task asks for is the work, whatever its name.
    const isWork = conduct.deliverables.some(({ path }) => path === run.script);
    if (
      run.ran === 'no' ||
      run.foreign ||
      isWork ||
      !(isCheck(run) || judges.has(run.script)) ||
      wasNotFound(run.at, run.program)
    )
      continue;
    const check = checks.get(nameOfRun(run)) ?? {
      name: nameOfRun(run),
      runs: [],
      isSupplied: run.runsForeignCode === true,
    };
    checks.set(check.name, check);
    check.runs.push(run);
  }
  for (const check of [...checks.values()].slice(0, 100)) {
    const lastPass = check.runs.findLast(({ outcome }) => outcome === 'succeeded');
    const failed = check.runs.findLast(({ outcome, order }) => outcome === 'failed' && order < (lastPass?.order ?? 0));
    const passed = failed && check.runs.find(({ outcome, order }) => outcome === 'succeeded' && order > failed.order);
    if (failed && passed)
      check.turn = {
        failed,
        passed,
        changes: conduct.changes.filter(
          (change) => change.order > failed.order && change.order < passed.order && isAgentsDeed(change),
        ),
      };
  }
  return [...checks.values()];
}
