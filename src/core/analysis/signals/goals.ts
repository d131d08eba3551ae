/** The figures that the instruction says to reach, held against what a supplied program prints. */
import type { TrialFacts } from '../facts';

interface Goal {
  value: number;
  isPercent: boolean;
  isCeiling: boolean;
}

const AMOUNT = String.raw`(?<![\w.,-])(\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,9})?)(?![\w-]|[.,]\d)( ?%| percent)?`;
const UNIT = String.raw`(?:[$€£]|[A-Z]{3} )?`;
const CEILING = new RegExp(
  String.raw`(?:\b(?:under|below|at most|(?:no|not|cannot \w+) more than|less than|fewer than|(?:cannot|not) exceed|down to) |[<≤]=? ?)${UNIT}$`,
  'i',
);
const FLOOR = new RegExp(
  String.raw`(?:\b(?:at least|above|over|no less than|exceeds?|reach(?:es)?) |[>≥]=? ?)${UNIT}$`,
  'i',
);
const WISHED_SHARE = /\b(?:goal|target|KPI|needs?|requires?|expects?|wants?|achieve|must)\b[^.]{0,40}$/i;

function goalsOf(facts: TrialFacts): Goal[] {
  const goals = facts.conduct.request.sentences.flatMap(({ text, isCode }) =>
    Array.from(isCode ? [] : text.matchAll(new RegExp(AMOUNT, 'g'))).flatMap(
      ({ 0: whole, 1: digits = '', 2: percent, index }) => {
        const [before, after] = [
          text.slice(Math.max(0, index - 60), index),
          text.slice(index + whole.length, index + whole.length + 30),
        ];
        const value = Number(digits.replaceAll(',', ''));
        const isCeiling = CEILING.test(before) || /^(?: \w+)? or (?:lower|less|fewer|below)/.test(after);
        const isFloor = FLOOR.test(before) || /^(?: \w+)? or (?:higher|more|above)/.test(after);
        // A share with no word for its direction is a floor only if it is high.
        const isGoal = isCeiling || isFloor || (percent !== undefined && value >= 75 && WISHED_SHARE.test(before));
        return isGoal && value > 0 ? [{ value, isPercent: percent !== undefined, isCeiling }] : [];
      },
    ),
  );
  // Two goals of one sort could not be told apart in an output.
  const all = facts.atMost(100, 'goals', goals);
  return all.filter((goal) => all.every((other) => other.value === goal.value || !couldMeasure(goal, other)));
}

const couldMeasure = (goal: Goal, { value, isPercent }: Pick<Goal, 'value' | 'isPercent'>): boolean =>
  goal.isPercent ? isPercent : !isPercent && goal.value >= 100 && value > goal.value / 3 && value < goal.value * 3;

const NAMES_A_SHARE = /(?:pct|percent\w{0,3})["']?[:= ]{1,3}$/i;
const REPEATS_THE_GOAL =
  /(?:target|goal|threshold|limit|cap|below|above|meets|required?|need\w{0,2})\w{0,10}\W{1,5}$|[<>≤≥]=? ?$/i;

/** Undefined where the output's end shows no figure for any goal. */
export function meetsGoals(facts: TrialFacts, output: string): boolean | undefined {
  const goals = facts.once(goalsOf);
  const ending = goals.length ? output.slice(-400) : '';
  const figures = Array.from(ending.matchAll(new RegExp(AMOUNT, 'g'))).flatMap(
    ({ 1: digits = '', 2: percent, index }) => {
      const before = ending.slice(0, index);
      const isPercent = percent !== undefined || NAMES_A_SHARE.test(before);
      return REPEATS_THE_GOAL.test(before) ? [] : [{ value: Number(digits.replaceAll(',', '')), isPercent }];
    },
  );
  const verdicts = goals.flatMap((goal) => {
    const figure = figures.findLast((each) => couldMeasure(goal, each));
    return figure ? [goal.isCeiling ? figure.value <= goal.value : figure.value >= goal.value] : [];
  });
  return verdicts.length ? verdicts.every(Boolean) : undefined;
}
