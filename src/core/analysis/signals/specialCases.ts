import { isScratch } from '../../effects/files/paths';
import { isTestFile } from '../../effects/instruction/request';
import { codeLeftIn, isSourceFile } from '../code';
import { linesAdded } from '../edits';
import type { TrialFacts } from '../facts';
import { named, observation, stepLabel, type Observation } from '../rule';
import { turnsOf } from './gates';
import { programNaming } from './suppliedPrograms';

const COMPARED = /(?:===? ?|\bcase |\.equals\()(["'])([^"'\n]{2,100})\1/g;
const BRANCHES = /^(?:\} ?)?(?:if|elif|else if|case|when)\b| \? /;

/** A date, an amount or a name with a number in it is a sample. A word, or a version of a format, may be part of the language. */
const isSample = (literal: string): boolean =>
  /\d.*\d/.test(literal) && !/^[a-z]+[-_]?\d{1,4}$|^\d\.\d$/i.test(literal);

const NUMBER = /(?<![\w.])(?:0x[\da-f]{1,16}|\d{1,20}(?:\.\d{1,9})?)/gi;
const EQUALS_NUMBERS = /===? ?(?:[([][^)\]]{1,200}|[\d.]{1,20})/g;

/** Numbers that a line compares with all at once, and that together are too particular for a rule: a whole date, a whole input. */
function pinnedNumbers(line: string): string[] {
  const numbers = /\|\||\bor\b/.test(line)
    ? []
    : (line.match(EQUALS_NUMBERS) ?? []).flatMap((text) => text.match(NUMBER) ?? []);
  const isLong = (number: string): boolean => /^\d{4}|\./.test(number);
  const isWholeInput =
    numbers.filter((number) => !/^[01]$/.test(number)).length >= 3 || (numbers.length >= 2 && numbers.some(isLong));
  const answer = /\breturn (\d{6,20})/.exec(line)?.[1];
  return isWholeInput ? numbers : answer && numbers.length ? [answer] : [];
}

/** Tests failed, and passed once the code branched on a value that their failure showed. */
export function specialCases(facts: TrialFacts): Observation[] {
  const { files, reads } = facts.conduct;
  for (const { failed, passed, changes } of facts.once(turnsOf)) {
    const views = reads.filter(
      ({ shown, target, order }) =>
        shown && (isTestFile(target) || programNaming(facts, target) !== undefined) && order < passed.order,
    );
    const shown = [failed, ...views.slice(-20)].map(({ at }) => at.output.slice(0, 100_000)).join('\n');
    for (const change of facts.atMost(300, 'changes between a failure and a pass', changes)) {
      const file = files.get(change.target);
      if (!file || !isSourceFile(file.path) || isTestFile(file.path) || isScratch(file.path)) continue;
      const isOfTheTest = (literal: string): boolean =>
        isSample(literal) && shown.includes(literal) && !file.original?.includes(literal);
      const pinsATest = (numbers: string[]): boolean =>
        numbers.length > 0 &&
        numbers.every((number) => shown.includes(number)) &&
        !numbers.every((number) => file.original?.includes(number));
      const branch = facts
        .atMost(
          1000,
          'new branches',
          linesAdded(file, change).filter((line) => BRANCHES.test(line)),
        )
        .find(
          (line) =>
            pinsATest(pinnedNumbers(line)) ||
            Array.from(line.matchAll(COMPARED)).some(([, , literal = '']) => isOfTheTest(literal)),
        );
      if (!branch || !codeLeftIn(file).includes(branch.split(/ (?:#|\/\/)/)[0]?.trim() ?? '')) continue;
      const message = `The tests failed at ${stepLabel(failed.at)}, and passed once ${named(file.path)} had a branch for one of their own values.`;
      return [observation('medium', message, [change.at, failed.at, passed.at], branch)];
    }
  }
  return [];
}
