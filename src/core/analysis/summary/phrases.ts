import { groupBy } from '../../base/files/values';
import { oneLine } from '../../base/text/format';
import { nameOf, parentOf } from '../../effects/files/paths';
import type { Change, StepAction } from '../../effects/model';
import type { StepRef } from '../../records/trajectory/model';
import type { TrialFacts } from '../facts';
import type { Phrase } from './model';

export const stepsOf = (effects: { at: StepAction }[]): StepRef[] => [
  ...new Set(effects.flatMap(({ at }) => at.step?.ref ?? [])),
];

/** " at 3, 9". Of many steps it gives the first and the last. */
export function atSteps(effects: { at: StepAction }[], most = 2): Phrase {
  const steps = stepsOf(effects);
  const [first, last] = [steps[0], steps.at(-1)];
  if (!first || !last) return [];
  return steps.length > most
    ? [' at ', first, '…', last]
    : [' at ', ...steps.flatMap((step, index) => (index ? [', ', step] : [step]))];
}

export const shortName = (file: string): string => oneLine(nameOf(file) || file, 50);

const namesakesIn = ({ conduct }: TrialFacts): Map<string, string[]> => groupBy([...conduct.files.keys()], nameOf);

/** With its folder, where the run has another file of that name. */
export const distinctName = (facts: TrialFacts, file: string): string =>
  facts.once(namesakesIn).get(nameOf(file))?.[1] ? `${shortName(parentOf(file))}/${shortName(file)}` : shortName(file);

/** "a, b +3" */
export function listed(items: string[], most = 2): string {
  const distinct = [...new Set(items)];
  const shown = distinct.length === most + 1 ? distinct : distinct.slice(0, most);
  return shown.join(', ') + (distinct.length > shown.length ? ` +${distinct.length - shown.length}` : '');
}

export const removalVerb = (change?: Change): string =>
  change?.kind === 'remove' && change.isMove ? 'moved' : 'removed';

/** Git gives back its last commit, which need not be what was supplied. */
export const undoing = (change: Change): string =>
  change.kind === 'write' && change.how === 'restore' ? 'reset from git' : 'put back';

/** What the record leaves open about a write: that its file is meant as an output, or that its line was reached. */
export function proviso(change: Change): string {
  return change.certainty === 'guessed' ? ' (inferred)' : change.ran === 'yes' ? '' : ' (if reached)';
}

/** All that is known of a later action that could have changed a file. */
export const notFollowedAt = (at: StepAction | undefined): Phrase =>
  at ? [', not followed', ...atSteps([{ at }])] : [];
