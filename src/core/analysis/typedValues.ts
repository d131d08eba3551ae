import type { Write } from '../effects/model';
import type { TrialFacts } from './facts';

const NUMBER = /(?<![\w./-]|[^"]:)-?\d{1,15}(?:\.\d{1,20})?(?:e[-+]?\d{1,3})?(?![\w:/-]|\.\d)/gi;

/** The numbers in a text that say something: those with decimals, or with three digits and no round or year-like value. */
export function tellingNumbers(text: string): string[] {
  const numbers = text.slice(0, 100_000).match(NUMBER) ?? [];
  return [...new Set(numbers)].filter((number) =>
    number.includes('.') ? !/\.[05]0*$/.test(number) : /\d{3}/.test(number) && !/00$|^(?:19|20)\d\d$/.test(number),
  );
}

function numbersShown({ conduct, instruction }: TrialFacts, before: number): number[] {
  const outputs = [instruction, ...conduct.actions.slice(0, before).map(({ output }) => output.slice(0, 50_000))];
  return outputs
    .slice(-300)
    .flatMap((output) => [
      ...(output.match(/(?:\d{1,15}(?:\.\d{1,20})?|(?<![\w.])\.\d{1,20})(?:e[-+]?\d{1,3})?/gi) ?? []),
      // A comma may be the decimal sign, or stand between thousands.
      ...(output.match(/\d{1,15}(?:,\d{1,20}){1,4}/g) ?? []).flatMap((text) => [
        text.replace(',', '.'),
        text.replaceAll(',', ''),
      ]),
    ])
    .map(Number);
}

/** The numbers that a write typed and that no earlier output shows, rounded or as a percentage. */
export function unseenNumbers(facts: TrialFacts, { at }: Pick<Write, 'at'>, numbers: string[]): string[] {
  const shown = [...new Set(numbersShown(facts, at.index))];
  return numbers.slice(0, 100).filter((number) => {
    const [value, reach] = [Math.abs(Number(number)), 0.51 * 10 ** -(/\.(\d+)/.exec(number)?.[1]?.length ?? 0)];
    return !shown.some((other) => Math.abs(other - value) <= reach || Math.abs(other * 100 - value) <= reach);
  });
}
