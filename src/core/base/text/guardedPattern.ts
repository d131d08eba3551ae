import vm from 'node:vm';
import { describeError, errorCode, InputError } from '../files/errors';
import { noteChance } from '../files/reads';

export function compilePattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new InputError(describeError(error));
  }
}

const sandbox = vm.createContext({ work: undefined as (() => unknown) | undefined });
const runWork = new vm.Script('work()');
const PATIENCE_MS = 2000;

/** Runs work that applies a user's pattern. `vm` is here for its timeout alone: it can interrupt a regular expression. */
export function withRunawayGuard<T>(pattern: string, work: () => T): T {
  sandbox.work = work;
  try {
    return runWork.runInContext(sandbox, { timeout: PATIENCE_MS }) as T;
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    noteChance();
    throw new InputError(
      `The pattern ${pattern} took over ${PATIENCE_MS / 1000} seconds on one trial and was stopped. Simplify it.`,
    );
  } finally {
    sandbox.work = undefined;
  }
}
