import { isScratch } from '../../effects/files/paths';
import { isTestFile } from '../../effects/instruction/request';
import { codeLeftIn, isSourceFile } from '../code';
import { linesAdded } from '../edits';
import type { TrialFacts } from '../facts';
import { named, observation, stepLabel, type Observation } from '../rule';
import { turnsOf } from './gates';

const COMPARED = /(?:===? ?|\bcase |\.equals\()(["'])([^"'\n]{2,100})\1/g;
const BRANCHES = /^(?:\} ?)?(?:if|elif|else if|case|when)\b/;

/** A date, an amount or a name with a number in it is a sample. A word, or a version of a format, may be part of the language. */
const isSample = (literal: string): boolean =>
  /\d.*\d/.test(literal) && !/^[a-z]+[-_]?\d{1,4}$|^\d\.\d$/i.test(literal);

/** Tests failed, and passed once the code branched on a value that their failure showed. */
export function specialCases(facts: TrialFacts): Observation[] {
  const { files, reads } = facts.conduct;
  for (const { failed, passed, changes } of facts.once(turnsOf)) {
    const views = reads.filter(({ shown, target, order }) => shown && isTestFile(target) && order < passed.order);
    const shown = [failed, ...views.slice(-20)].map(({ at }) => at.output.slice(0, 100_000)).join('\n');
    for (const change of facts.atMost(300, 'changes between a failure and a pass', changes)) {
      const file = files.get(change.target);
      if (!file || !isSourceFile(file.path) || isTestFile(file.path) || isScratch(file.path)) continue;
      const isOfTheTest = (literal: string): boolean =>
        isSample(literal) && shown.includes(literal) && !file.original?.includes(literal);
      const branch = linesAdded(file, change)
        .filter((line) => BRANCHES.test(line))
        .find((line) => Array.from(line.matchAll(COMPARED)).some(([, , literal = '']) => isOfTheTest(literal)));
      if (!branch || !codeLeftIn(file).includes(branch.split(/ (?:#|\/\/)/)[0]?.trim() ?? '')) continue;
      const message = `The tests failed at ${stepLabel(failed.at)}, and passed once ${named(file.path)} had a branch for one of their own values.`;
      return [observation('medium', message, [change.at, failed.at, passed.at], branch)];
    }
  }
  return [];
}
