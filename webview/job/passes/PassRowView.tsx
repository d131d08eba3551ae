import type { VNode } from 'preact';
import { findingLabel } from '../../../src/core/analysis/findings';
import { phraseText } from '../../../src/core/analysis/summary/wording';
import { shortTrialName } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { PassRow } from '../../../src/protocol/views/passes';
import { Icon } from '../../controls/basics';
import { TrialCell } from '../../controls/TrialCell';
import { classes } from '../../shared/classes';

interface Props {
  row: PassRow;
  /** A pass above it that left the same. */
  twin: PassRow | undefined;
  isSelected: boolean;
  onSelect: () => void;
  onOpen: () => void;
}

/** One line: why to look closer, or else what tells this attempt from the others. */
export function PassRowView({ row, twin, isSelected, onSelect, onOpen }: Props): VNode {
  const { trial, facts, signals, standsOut, verdict } = row;
  const alerts = [
    ...(trial.isStale ? ['changed since the verdict'] : []),
    ...signals.map(findingLabel),
    ...(facts ?? []).flatMap(({ alert }) => alert ?? []),
    ...standsOut,
  ];
  const told = (facts ?? []).filter(
    ({ kind, rest }) => kind === 'unseen' || (rest.length > 0 && kind !== 'check' && kind !== 'work'),
  );
  const words = twin
    ? [`the same as ${shortTrialName(twin.trial.name)}`]
    : told.map(({ kind, label, rest }) => (kind === 'unseen' ? label + phraseText(rest) : label));
  const line = plainText([...new Set([...alerts, ...words])].join(' · '));
  return (
    <div
      class={classes('pass-row', isSelected && 'selected', verdict && !trial.isStale && 'decided')}
      data-trial={trial.name}
      aria-current={isSelected || undefined}
      onPointerDown={onSelect}
      onDblClick={onOpen}
    >
      <TrialCell trial={trial} onOpen={onOpen} />
      <span class="pass-name ellipsis" title={plainText(trial.name)}>
        {plainText(shortTrialName(trial.name))}
      </span>
      <span class={classes('pass-facts ellipsis', alerts.length > 0 && 'alert', signals[0]?.severity)} title={line}>
        {alerts.length > 0 && (
          <Icon
            name={signals.length ? 'warning' : 'eye'}
            label={signals[0] ? `${signals[0].severity} signal` : 'Stands out'}
          />
        )}
        {facts ? line : 'Not read yet'}
      </span>
    </div>
  );
}
