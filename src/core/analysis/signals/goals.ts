/** The figures that the instruction says to reach, held against what a supplied program prints. */
import type { TrialFacts } from '../facts';

interface Figure {
  value: number;
  isPercent: boolean;
}

interface Goal extends Figure {
  isCeiling: boolean;
}

const AMOUNT = /(?<![\w.,-])(\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,9})?)(?![\w-]|[.,]\d)( ?%| percent)?/g;
const UNIT = String.raw`(?:[$€£]|[A-Z]{3} )?`;
const CEILING = new RegExp(
  String.raw`(?:\b(?:under|below|at most|(?:no|not|cannot \w+) more than|less than|fewer than|(?:cannot|not) exceed|down to) |[<≤]=? ?)${UNIT}$`,
  'i',
);
const FLOOR = new RegExp(
  String.raw`(?:\b(?:at least|above|over|no less than|exceeds?|reach(?:es)?) |[>≥]=? ?)${UNIT}$`,
  'i',
);
const WISHED_SHARE = /\b(?:goal|target|KPI|needs?|requires?|expects?|wants?|achieve|must)\b[^.]{0,80}$/i;

/** Small whole numbers are everywhere in an output, so they measure nothing. */
const isTelling = ({ value, isPercent }: Figure): boolean => isPercent || value >= 100 || !Number.isInteger(value);

const couldMeasure = (goal: Figure, figure: Figure): boolean =>
  goal.isPercent === figure.isPercent &&
  [goal, figure].every(isTelling) &&
  figure.value > goal.value / 3 &&
  figure.value < goal.value * 3;

/** The numbers in a text, each with the words around it. */
const amountsIn = (text: string): (Figure & { before: string; after: string })[] =>
  Array.from(text.matchAll(AMOUNT), ({ 0: whole, 1: digits = '', 2: percent, index }) => ({
    value: Number(digits.replaceAll(',', '')),
    isPercent: percent !== undefined,
    before: text.slice(Math.max(0, index - 100), index),
    after: text.slice(index + whole.length, index + whole.length + 30),
  }));

function goalsOf(facts: TrialFacts): Goal[] {
  const amounts = facts.conduct.request.sentences.flatMap(({ text, isCode }) => (isCode ? [] : amountsIn(text)));
  const goals = amounts.flatMap(({ value, isPercent, before, after }) => {
    const isCeiling = CEILING.test(before) || /^(?: \w+)? or (?:lower|less|fewer|below)/.test(after);
    const isFloor = FLOOR.test(before) || /^(?: \w+)? or (?:higher|more|above)/.test(after);
    // A share with no word for its direction is a floor only if it is high.
    const isGoal = isCeiling || isFloor || (isPercent && value >= 75 && WISHED_SHARE.test(before));
    return isGoal && value > 0 ? [{ value, isPercent, isCeiling }] : [];
  });
  // Two goals of one sort could not be told apart in an output.
  const all = facts.atMost(100, 'goals', goals);
  return all.filter((goal) => all.every((other) => other.value === goal.value || !couldMeasure(goal, other)));
}

const NAMES_A_SHARE = /(?:pct|percent\w{0,3})["']?[:= ]{1,3}$/i;
const REPEATS_THE_GOAL =
  /(?:target|goal|threshold|limit|cap|below|above|meets|required?|need\w{0,2})\w{0,10}(?: of| is)?\W{1,5}$|[<>≤≥]=? ?$/i;

/** Undefined where the output's end shows no figure for any goal. */
export function meetsGoals(facts: TrialFacts, output: string): boolean | undefined {
  const goals = facts.once(goalsOf);
  const figures = amountsIn(goals.length ? output.slice(-400) : '')
    .filter(({ before }) => !REPEATS_THE_GOAL.test(before))
    .map(({ value, isPercent, before }) => ({ value, isPercent: isPercent || NAMES_A_SHARE.test(before) }));
  const verdicts = goals.flatMap((goal) => {
    // A share is often printed without its sign.
    const isBareShare = ({ value }: Figure): boolean =>
      value < 100 && !Number.isInteger(value) && couldMeasure(goal, { value, isPercent: true });
    const figure = figures.findLast((each) => couldMeasure(goal, each)) ?? figures.findLast(isBareShare);
    return figure ? [goal.isCeiling ? figure.value <= goal.value : figure.value >= goal.value] : [];
  });
  // The aim is stated before its conditions.
  return verdicts[0];
}
