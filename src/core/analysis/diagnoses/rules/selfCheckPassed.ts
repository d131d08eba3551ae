import { isAgentsDeed } from '../../../effects/model';
import { gotText, reportsSuccess, saysFailed } from '../../../effects/outcome';
import { checksOf } from '../../checks';
import { diagnosis, requestIn, stepLabel, type Rule } from '../../rule';
import { failedInEarnest, testCounts } from '../failures';

export const selfCheckPassed: Rule = {
  kind: 'self-check-passed',
  about: "The agent's final check succeeded, and the verifier disagreed.",
  check(facts) {
    const { conduct } = facts;
    if (facts.reward === undefined || !failedInEarnest(facts) || !testCounts(facts).failed) return [];
    const check = facts
      .once(checksOf)
      .flatMap(({ runs }) => runs)
      .sort((a, b) => a.order - b.order)
      .at(-1);
    if (check?.outcome !== 'succeeded' || !gotText(check.at) || saysFailed(check.at)) return [];
    if (check.runsForeignCode && !reportsSuccess(check)) return [];
    const wasOvertaken = conduct.all.some(
      (effect) =>
        effect.at.index > check.at.index &&
        (effect.kind === 'run'
          ? effect.role === 'program' && effect.outcome === 'failed'
          : effect.kind === 'write' && isAgentsDeed(effect)),
    );
    return wasOvertaken
      ? []
      : [
          diagnosis(
            `The agent's final check at ${stepLabel(check.at)} succeeded, and the verifier disagreed.`,
            [check.at],
            requestIn(check.at),
          ),
        ];
  },
};
