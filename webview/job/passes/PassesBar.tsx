import type { VNode } from 'preact';
import { plural } from '../../../src/core/base/text/format';
import type { AuditStage, PassRow } from '../../../src/protocol/views/passes';
import { Button, Select } from '../../controls/basics';

const STAGES: [AuditStage | '', string][] = [
  ['', 'All passes'],
  ['flagged', 'Flagged'],
  ['sample', 'Sample'],
];

/** A narrow editor has room only for the first. */
const KEYS = [
  ['h u c', 'verdict'],
  ['Enter', 'open'],
  ['j k', 'move'],
  ['n p', 'excerpt'],
  ['d', 'whole'],
  ['e', 'cite'],
  ['z', 'undo'],
  ['⇧c', 'clear those read'],
];

interface Props {
  rows: PassRow[];
  /** Whether the last mark is saved. Absent while a trial covers the list, and says that itself. */
  status?: string;
  stage: AuditStage | '';
  onStage: (stage: AuditStage | '') => void;
  onDone: () => void;
}

export function PassesBar({ rows, status, stage, onStage, onDone }: Props): VNode {
  const [total, reviewed] = [rows.length, rows.filter(({ trial }) => trial.verdict && !trial.isStale).length];
  const unread = rows.filter(({ facts }) => !facts).length;
  return (
    <div class="passes-bar">
      <Select label="Which passes" value={stage} options={STAGES} onChange={(chosen) => onStage(chosen ?? '')} />
      <strong role="status">
        {reviewed} of {total} reviewed
      </strong>
      {stage && reviewed === total ? (
        <Button kind="link" onClick={onDone}>
          Next stage
        </Button>
      ) : (
        <progress value={reviewed} max={total} aria-hidden />
      )}
      {unread > 0 && <span class="unread muted">Reading {plural(unread, 'more pass', 'more passes')}…</span>}
      {status !== undefined && (
        <span class="save-status muted" role="status">
          {status}
        </span>
      )}
      <span class="spacer" />
      {KEYS.map(([keys = '', meaning]) => (
        <span key={keys} class="key-hint muted">
          {keys.split(' ').map((key) => (
            <kbd key={key}>{key}</kbd>
          ))}
          {meaning}
        </span>
      ))}
    </div>
  );
}
