import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { PartView } from '../../../src/protocol/views/steps';
import { Icon } from '../../controls/basics';
import { classes } from '../../shared/classes';
import { useTrial } from '../context';
import { Field, type Folds } from './Field';
import { MediaList } from './MediaList';
import { PART_LOOKS } from './rows';

export function Status({ part: { status, exitCode }, quiet }: { part: PartView; quiet?: boolean }): VNode | null {
  if (status === 'not-run')
    return (
      <span class="status bad" title="The harness rejected this call">
        <Icon name="circle-slash" /> not run
      </span>
    );
  if (status === 'failed')
    return (
      <span class="status bad">
        <Icon name="error" /> {exitCode === undefined ? 'failed' : `exit ${exitCode}`}
      </span>
    );
  return exitCode === undefined || quiet ? null : <span class="status">exit {exitCode}</span>;
}

/** One action with its output. A command speaks for itself, so it gets no title. */
export function Part({
  step,
  index,
  part,
  folds,
}: {
  step: number;
  index: number;
  part: PartView;
  folds: Folds;
}): VNode {
  // A fold must never hide a write.
  const changes = useTrial().deeds(step, index)?.changes;
  const hidesChanges =
    changes && part.fields.some(({ folded, style }) => folded && style === 'code') && part.kind === 'shell';
  const isCommand = part.kind === 'shell' && part.fields.find(({ style }) => style !== 'caption')?.text;
  const remarks = (
    <>
      {part.notes.length > 0 && <span class="muted">{part.notes.join(' · ')}</span>}
      <Status part={part} />
    </>
  );
  return (
    <div class={classes('part', part.status)} title={isCommand ? part.tool : undefined}>
      {isCommand ? (
        <div class="part-remarks">{remarks}</div>
      ) : (
        <div class="part-title">
          <Icon name={PART_LOOKS[part.kind].icon} />
          <span>{part.tool}</span>
          <span class="spacer" />
          {remarks}
        </div>
      )}
      {part.fields.map((field) => (
        <Field key={field.key} step={step} field={field} folds={folds} />
      ))}
      {hidesChanges && (
        <div class="part-changes">
          <Icon name="edit" /> {plainText(changes)}
        </div>
      )}
      {part.media.length > 0 && <MediaList step={step} media={part.media} />}
    </div>
  );
}
