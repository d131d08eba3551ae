import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { StepView } from '../../../src/protocol/views/steps';
import { Icon } from '../../controls/basics';
import { classes } from '../../shared/classes';
import { useTrial } from '../context';
import { Status } from './Part';
import { PART_LOOKS, ROW_LOOKS } from './rows';

/** One action as what it did. Beside that stands the command, or of a long script its output's last line. */
export function OutlineLine({ step, part: index }: { step: StepView; part: number }): VNode {
  const { steps, findings, deeds } = useTrial();
  const part = step.parts[index];
  const deed = deeds(step.index, index);
  const [kind] = deed?.kinds.filter((each) => each !== 'failed') ?? [];
  const { icon, label } = kind ? ROW_LOOKS[kind] : PART_LOOKS[part?.kind ?? 'message'];
  const hasSignal = findings.some(
    (finding) => finding.kind !== 'cannot-be-cleared' && finding.steps.some((ref) => steps.indexOf(ref) === step.index),
  );
  const asWritten = part ? part.line : `${step.source === 'agent' ? '' : `${step.source}: `}${step.line}`;
  const aside = !deed?.text ? asWritten : deed.result || (part?.kind === 'shell' ? asWritten : '');
  return (
    <div class="outline-row" title={asWritten}>
      <Icon name={icon} label={label} />
      <span class="line">
        {deed?.text && <span class="deed">{plainText(deed.text)}</span>}
        <span class={classes('text', part && 'as-code', (!part || deed?.text) && 'muted')}>{plainText(aside)}</span>
      </span>
      {hasSignal && <Icon name="warning" colour="list.warningForeground" label="Signal" />}
      {part && <Status part={part} quiet />}
    </div>
  );
}
