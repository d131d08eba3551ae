import type { Gap, StepAction } from './model';

/** What following one trial may cost. docs/effects.md states these; change both together. */
export const BUDGET = {
  /** Commands, Python expressions and files looked at. */
  work: 3_000_000,
  effects: 200_000,
  files: 20_000,
  /** Of text that is rebuilt, as opposed to text that the record holds. */
  characters: 128 * 1024 * 1024,
  /** In one action. Past it, a loop's body is followed once. */
  commands: 5000,
  /** Scripts and functions within each other. */
  depth: 12,
} as const;

export class OverBudget extends Error {}

export class Budget {
  readonly limitsMet: Gap[] = [];
  private readonly spent = { work: 0, effects: 0, characters: 0 };

  /** Throws once the trial's allowance is gone. */
  spend(resource: keyof Budget['spent'], amount = 1): void {
    if ((this.spent[resource] += amount) > BUDGET[resource]) throw new OverBudget('the run is too large to follow');
  }

  /** Something was skipped, and the rest of the run is still followed. */
  meetLimit(at: StepAction, why: string): void {
    if (!this.limitsMet.some((gap) => gap.why === why)) this.limitsMet.push({ at, why });
  }
}
