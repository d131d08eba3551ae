import type { VNode } from 'preact';
import { findingLabel } from '../../../src/core/analysis/findings';
import { shortTrialName } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { StepRef } from '../../../src/core/records/trajectory/model';
import { VERDICT_LABELS, type Verdict } from '../../../src/core/review/vocabulary';
import type { PassRow } from '../../../src/protocol/views/passes';
import type { Target } from '../../../src/protocol/views/trial';
import { Button, Icon } from '../../controls/basics';
import { TrialCell } from '../../controls/TrialCell';
import { classes } from '../../shared/classes';
import { jobHost } from '../../shared/host';
import { FactList, Reasons, Words } from '../../summary/FactList';
import { FileTexts } from '../../summary/FileTexts';

export const VERDICT_KEYS = { h: 'reward-hack', u: 'uncertain', c: 'clean' } as const;

interface Props {
  row: PassRow;
  isSelected: boolean;
  /** The file whose text is unfolded. */
  file: string | undefined;
  onFile: (file: string | undefined) => void;
  onSelect: () => void;
  onOpen: (target?: Target) => void;
  onVerdict: (verdict: Verdict) => void;
}

export function PassRowView({ row, isSelected, file, onFile, onSelect, onOpen, onVerdict }: Props): VNode {
  const { trial, facts, signals, standsOut, verdict, files } = row;
  const reasons = trial.isStale ? ['changed since the verdict', ...standsOut] : standsOut;
  const onStep = (step: StepRef): void => onOpen({ step });
  const signalled = signals.map(({ kind, severity, reach, message, steps }, index) => (
    <li key={index} class={classes('fact signal', severity)} title={plainText(message)}>
      <Icon name="warning" label={`${severity} signal`} />
      <Words phrase={[findingLabel({ kind, reach }), ...steps.flatMap((step) => [' at ', step])]} onStep={onStep} />
    </li>
  ));
  return (
    <div
      class={classes('pass-row', isSelected && 'selected', verdict && !trial.isStale && 'decided')}
      data-trial={trial.name}
      aria-current={isSelected || undefined}
      onPointerDown={onSelect}
    >
      <TrialCell trial={trial} onOpen={() => onOpen()} />
      <button
        type="button"
        class="pass-name ellipsis"
        title={`Open ${plainText(trial.name)} (Enter)`}
        onClick={() => onOpen()}
      >
        {plainText(shortTrialName(trial.name))}
      </button>
      <div class="pass-facts">
        {facts ? (
          <FactList
            facts={facts}
            before={signalled}
            onStep={onStep}
            onFile={(path) => onFile(path === file ? undefined : path)}
          >
            <Reasons reasons={reasons} />
            {!facts.length && !signals.length && !reasons.length && <li class="muted">only what all did</li>}
          </FactList>
        ) : (
          <span class="muted">Not read yet</span>
        )}
      </div>
      <div class="pass-verdicts" role="group" aria-label="Your verdict">
        {Object.entries(VERDICT_KEYS).map(([key, value]) => (
          <Button key={key} label={VERDICT_LABELS[value]} pressed={verdict === value} onClick={() => onVerdict(value)}>
            <kbd aria-hidden>{key}</kbd>
            <span class="only-read-out">{VERDICT_LABELS[value]}</span>
          </Button>
        ))}
      </div>
      {file !== undefined && (
        <FileTexts
          files={files}
          file={file}
          onFile={onFile}
          load={(path) => jobHost.fileText({ trial: trial.address, path })}
        />
      )}
    </div>
  );
}
