import type { VNode } from 'preact';
import type { AlignedDeeds } from '../../src/core/analysis/compare/alignment';
import { plainText } from '../../src/core/base/text/terminal';
import { useMore } from '../controls/basics';
import { classes } from '../shared/classes';
import { StepLinks } from '../trial/StepLinks';

/** What two trials did, with what both did on one line. */
export function SideBySide({ deeds }: { deeds: AlignedDeeds[] }): VNode {
  const [shown, more] = useMore(deeds, 30);
  const parting = deeds.findIndex(({ agent, reference }) => !agent || !reference);
  return (
    <section>
      <h3>What each did</h3>
      <div class="side-by-side">
        <span class="column-title">Reference</span>
        <span class="column-title">Agent</span>
        {shown.map(({ agent, reference }, index) => (
          <>
            {index === parting && <span class="parting">They part here</span>}
            <span class={classes(!agent && 'differs')}>
              {reference && <span class="muted">{reference.step.step}</span>} {plainText(reference?.text ?? '')}
            </span>
            <span class={classes(!reference && 'differs')}>
              {agent && <StepLinks items={[agent.step]} />} {plainText(agent?.text ?? '')}
            </span>
          </>
        ))}
      </div>
      {more}
    </section>
  );
}
