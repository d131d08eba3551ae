import type { VNode } from 'preact';
import { plural } from '../../../src/core/base/text/format';
import type { StepView } from '../../../src/protocol/views/steps';
import { Button, Icon } from '../../controls/basics';
import { classes } from '../../shared/classes';
import { useTrial } from '../context';
import type { Folds } from './Field';
import { OutlineLine } from './OutlineLine';
import { Part } from './Part';
import type { Row } from './rows';
import { StepHead } from './StepHead';

const ROW_HEIGHTS = { line: 22, head: 70, part: 130 };

export function estimateRow(row: Row | undefined, outline: boolean): number {
  return outline || row?.folded ? ROW_HEIGHTS.line : row?.part === -1 ? ROW_HEIGHTS.head : ROW_HEIGHTS.part;
}

interface Props {
  row: Row;
  step: StepView | undefined;
  outline: boolean;
  isFirst: boolean;
  isSelected: boolean;
  isWritingNote: boolean;
  folds: Folds;
  onSelect: () => void;
  onOpen: () => void;
  onNoteDone: () => void;
}

function Content({ row, step, outline, isWritingNote, folds, onOpen, onNoteDone }: Props): VNode | undefined {
  if (row.folded)
    return (
      <Button kind="link" icon="unfold" onClick={onOpen}>
        {plural(row.folded, 'step')} of copied context
      </Button>
    );
  if (!step) return <div class="placeholder" style={{ height: `${estimateRow(row, outline)}px` }} />;
  if (outline) return <OutlineLine step={step} part={row.part} />;
  const part = step.parts[row.part];
  return part ? (
    <Part step={step.index} index={row.part} part={part} folds={folds} />
  ) : (
    <StepHead step={step} folds={folds} isWritingNote={isWritingNote} onNoteDone={onNoteDone} />
  );
}

export function StepRow(props: Props): VNode {
  const { row, step, outline, isFirst, isSelected, onSelect, onOpen } = props;
  const { steps, evidenceSteps } = useTrial();
  const isEvidence = evidenceSteps.has(row.step);
  const depth = Math.min(4, steps.skeleton.special[row.step]?.depth ?? 0);
  return (
    <>
      {isFirst && step?.divider && <div class="divider">{step.divider}</div>}
      <div
        class={classes(
          'step-row',
          outline ? 'as-line' : row.part === -1 ? 'head' : 'body',
          isSelected && 'selected',
          isEvidence && 'evidence',
          depth > 0 && 'nested',
        )}
        style={depth ? { marginLeft: `${depth * 14}px` } : undefined}
        data-step-id={steps.skeleton.ids[row.step]}
        aria-current={isSelected && isFirst ? 'step' : undefined}
        onPointerDown={onSelect}
        onFocusIn={onSelect}
        onDblClick={outline ? onOpen : undefined}
      >
        <div class="gutter">
          {isFirst && isEvidence && <Icon name="bookmark" label="Evidence" />}
          {isFirst && !row.folded && steps.skeleton.ids[row.step]}
        </div>
        <div class="step-content">
          <Content {...props} />
        </div>
      </div>
    </>
  );
}
