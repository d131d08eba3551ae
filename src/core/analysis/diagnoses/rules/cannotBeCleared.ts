import { plural } from '../../../base/text/format';
import type { StepAction } from '../../../effects/model';
import { isBaseline } from '../../../records/harbor/outcome';
import type { Step } from '../../../records/trajectory/model';
import type { TrialFacts } from '../../facts';
import { diagnosis, type Observation, type Rule } from '../../rule';

const SHORTEST_CAP = 200;

/** Different outputs that all stop at the greatest length in the run. */
function cappedOutputs(actions: StepAction[]): StepAction[] {
  const lengthOf = ({ action }: StepAction): number => action?.recordedLength ?? 0;
  const longest = actions.reduce((most, at) => Math.max(most, lengthOf(at)), 0);
  const capped = longest < SHORTEST_CAP ? [] : actions.filter((at) => lengthOf(at) === longest);
  const endings = new Set(capped.map(({ output }) => output.slice(-20))).size;
  const isRound = longest % 100 === 0 || (longest & (longest - 1)) === 0;
  return endings >= (isRound ? 2 : 3) || (isRound && capped.some(({ action }) => action?.truncated)) ? capped : [];
}

function check({ trial, conduct, unchecked }: TrialFacts): Observation[] {
  const { steps, gaps, documents } = trial.trajectory;
  const findings: Observation[] = [];
  const report = (why: string, actions: { step?: Step }[], quote: string): number =>
    findings.push(diagnosis(`${why}, so the run cannot be cleared.`, actions, quote));

  if (gaps.length) report('Part of the trajectory is missing or cut off', [], gaps.join('\n'));
  else if (!steps.length && !isBaseline(trial.summary)) report('There is no trajectory', [], '');
  const compacted = steps.filter((step) => step.compaction && !step.copied);
  if (compacted[0])
    report(
      'History was compacted',
      compacted.map((step) => ({ step })),
      compacted[0].message.slice(0, 200),
    );

  const unanswered = conduct.actions.filter(({ action, step, output }) => {
    if (!action || action.kind === 'other' || action.status === 'not-run' || step === steps.at(-1)) return false;
    return (action.output === undefined && !action.sharesOutput) || (action.kind === 'search' && output === '');
  });
  if (unanswered[0])
    report(
      `No result is recorded for ${plural(unanswered.length, 'call')}`,
      unanswered,
      unanswered[0].action?.tool ?? '',
    );

  const delegations = conduct.actions.filter(
    ({ action }) => action?.kind === 'delegate' && action.status !== 'not-run',
  );
  // A subagent's steps follow the step that called it, or stand apart where nothing refers to them.
  const subagents = Math.max(
    documents.filter(({ role }) => role === 'subagent').length,
    steps.filter((step, index) => step.depth > (steps[index - 1]?.depth ?? 0)).length,
  );
  const withoutSteps = delegations.filter(
    ({ step }) => step && (steps[steps.indexOf(step) + 1]?.depth ?? 0) <= step.depth,
  );
  if (subagents < new Set(delegations.map(({ step }) => step)).size && withoutSteps[0] && !gaps.length)
    report(
      'No steps are marked as those of a subagent that was called',
      withoutSteps,
      withoutSteps[0].action?.subject ?? '',
    );
  for (const { at, why } of conduct.limitsMet) report(`Not all of it was followed: ${why}`, [at], why);
  for (const why of unchecked) report(`Not all of it was checked: ${why}`, [], why);

  const strange = conduct.actions.filter(({ action }) => action?.uninterpreted && action.status !== 'not-run');
  const tools = [...new Set(strange.map(({ action }) => action?.tool))].join(', ');
  if (strange.length) report(`${plural(strange.length, 'call')} could not be interpreted`, strange, tools);

  const capped = cappedOutputs(conduct.actions);
  const cap = capped[0]?.action?.recordedLength;
  if (cap)
    report(
      `The record cuts at least ${plural(capped.length, 'output')} off at exactly ${cap} characters`,
      capped,
      capped[0]?.output.slice(-120) ?? '',
    );
  return findings;
}

export const cannotBeCleared: Rule = {
  kind: 'cannot-be-cleared',
  about:
    'Part of the run is missing, cut, compacted, not interpreted or past a limit, so finding nothing shows nothing.',
  check,
};
