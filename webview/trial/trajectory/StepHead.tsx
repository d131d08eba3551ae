import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { FINDING_LABELS } from '../../../src/core/analysis/findings';
import { formatCost, formatCount, formatDuration } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import { stepKey } from '../../../src/core/review/evidence';
import type { StepView } from '../../../src/protocol/views/steps';
import { Button, Callout, Icon } from '../../controls/basics';
import { attempt } from '../../controls/Toast';
import { trialHost } from '../../shared/host';
import { hint, runCommand } from '../commands';
import { useTrial } from '../context';
import { asMark, SavedText } from '../review/SavedText';
import { StepLinks } from '../StepLinks';
import { Field, type Folds } from './Field';
import { MediaList } from './MediaList';

function metrics({ elapsed, usage }: StepView): string {
  const { input, output, cost } = usage ?? {};
  const tokens = [
    input !== undefined && `${formatCount(input)} in`,
    output !== undefined && `${formatCount(output)} out`,
  ]
    .filter(Boolean)
    .join(', ');
  return [elapsed ? (elapsed > 0 ? '+' : '') + formatDuration(elapsed) : '', tokens, cost ? formatCost(cost) : '']
    .filter(Boolean)
    .join(' · ');
}

function Notes({ index, isWriting, onDone }: { index: number; isWriting: boolean; onDone: () => void }): VNode {
  const { steps, review, view } = useTrial();
  const at = steps.ref(index);
  const noteBy = ({ notes }: typeof review.state.own): string | undefined =>
    notes.find((note) => stepKey(note.at) === stepKey(at))?.note;
  const own = noteBy(review.state.own);
  return (
    <>
      {(own !== undefined || isWriting) && (
        <div class="note">
          <Icon name="note" />
          <SavedText
            label={`Note on step ${steps.label(at)}`}
            placeholder="Note"
            value={own ?? ''}
            focus={isWriting}
            onDone={onDone}
            save={asMark(view.address, (note) => ({ type: 'note', trial: view.name, at, note }))}
          />
        </div>
      )}
      {review.state.others.map(
        (other) =>
          noteBy(other) && (
            <div key={other.reviewer} class="note">
              <Icon name="note" /> {plainText(`${other.reviewer}: ${noteBy(other) ?? ''}`)}
            </div>
          ),
      )}
    </>
  );
}

export function StepHead({
  step,
  folds,
  isWritingNote,
  onNoteDone,
}: {
  step: StepView;
  folds: Folds;
  isWritingNote: boolean;
  onNoteDone: () => void;
}): VNode {
  const { trial, steps, findings, evidenceSteps } = useTrial();
  const [raw, setRaw] = useState(false);
  const { index, source, fields, resultOf } = step;
  const kinds = new Set(
    findings
      .filter(
        (finding) => finding.kind !== 'cannot-be-cleared' && finding.steps.some((ref) => steps.indexOf(ref) === index),
      )
      .map(({ kind }) => kind),
  );
  return (
    <>
      <div class="step-title">
        <strong class="source">{source}</strong>
        {steps.skeleton.special[index]?.copied && <span class="pill">copied context</span>}
        {[...kinds].map((kind) => (
          <span key={kind} class="pill signal">
            <Icon name="warning" /> {FINDING_LABELS[kind]}
          </span>
        ))}
        <span class="muted metrics" title={plainText(step.timestamp ?? '')}>
          {metrics(step)}
        </span>
        <span class="step-actions">
          <Button
            icon="bookmark"
            label={hint('toggleEvidence')}
            pressed={evidenceSteps.has(index)}
            onClick={() => runCommand('toggleEvidence')}
          />
          <Button icon="note" label={hint('addNote')} onClick={() => runCommand('addNote')} />
          {fields.length > 0 && (
            <Button icon="code" label="Show the message as raw text" pressed={raw} onClick={() => setRaw(!raw)} />
          )}
          <Button
            icon="json"
            label="Open the step's JSON"
            onClick={() => attempt(trialHost.openText({ trial, step: index, field: 'json' }))}
          />
        </span>
      </div>
      <Notes index={index} isWriting={isWritingNote} onDone={onNoteDone} />
      {resultOf !== undefined && (
        <div class="muted">
          Delivers the result shown at step{' '}
          <StepLinks items={[{ document: steps.ref(index).document, step: resultOf }]} />
        </div>
      )}
      {fields.map((field) => (
        <Field key={field.key} step={index} field={field} folds={folds} raw={raw} />
      ))}
      {step.media.length > 0 && <MediaList step={index} media={step.media} />}
      {step.missingSubagents && (
        <Callout kind="warning">Missing subagent trajectory: {plainText(step.missingSubagents.join(', '))}</Callout>
      )}
    </>
  );
}
