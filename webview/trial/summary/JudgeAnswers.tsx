import type { VNode } from 'preact';
import type { Opinion } from '../../../src/core/analysis/findings';
import { Button, Icon } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { trialHost } from '../../shared/host';
import { hint, useCommands } from '../commands';
import { useTrial } from '../context';
import { OpinionCard } from '../review/OpinionCard';

/** What model judges say, beside the summary. `recorded` are those that came with the run. */
export function JudgeAnswers({ recorded }: { recorded: Opinion[] }): VNode | null {
  const { trial, review, steps } = useTrial();
  const opinions = [...review.state.judges, ...recorded];
  const ask = (): void => attempt(trialHost.command({ trial, name: 'judge' }));
  useCommands({ judgeTrial: ask });
  if (!opinions.length)
    return steps.length ? (
      <div class="ask-judge">
        <Button icon="hubot" label={hint('judgeTrial', 'Ask the judge')} onClick={ask} />
      </div>
    ) : null;
  return (
    <section class="judge-answers" aria-label="Judges" tabIndex={0}>
      {opinions.map(({ judge, label, flagged, steps: cited, reasoning }) => (
        <OpinionCard
          key={judge}
          icon={<Icon name="hubot" colour={flagged ? 'list.warningForeground' : undefined} />}
          who={judge}
          says={label}
          steps={cited}
          text={reasoning}
        />
      ))}
    </section>
  );
}
