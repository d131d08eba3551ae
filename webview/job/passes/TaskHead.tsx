import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { PassGroup } from '../../../src/protocol/views/passes';
import { Await, Callout, Icon } from '../../controls/basics';
import { useLoad } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { FactList } from '../../summary/FactList';

function Instruction({ trial }: { trial: string }): VNode {
  return (
    <Await loaded={useLoad(() => jobHost.instruction({ trial }), trial)}>
      {(text) => (
        <p class="instruction file-text" tabIndex={0}>
          {plainText(text)}
        </p>
      )}
    </Await>
  );
}

interface Props {
  group: PassGroup;
  showsInstruction: boolean;
  onInstruction: () => void;
}

/** What holds for all of a task's passes, said once. */
export function TaskHead({
  group: { task, attempts, gist, shared, rows },
  showsInstruction,
  onInstruction,
}: Props): VNode {
  const first = rows[0]?.trial.address;
  return (
    <div class="task-head">
      <div class="row wraps">
        <h2>{plainText(task)}</h2>
        <span class="muted" title="Over every open job">
          {attempts.passed} of {attempts.total} passed
          {attempts.passed > rows.length && `, ${rows.length} here`}
        </span>
      </div>
      <button
        type="button"
        class="gist"
        title="The whole instruction (i)"
        aria-expanded={showsInstruction}
        onClick={onInstruction}
      >
        <Icon name={showsInstruction ? 'chevron-down' : 'chevron-right'} />
        <span>
          {plainText(gist?.asks ?? 'Instruction')} {gist?.forbids && <b>{plainText(gist.forbids)}</b>}
        </span>
      </button>
      {showsInstruction && first !== undefined && <Instruction trial={first} />}
      {attempts.notes.map((note) => (
        <Callout key={note}>{note}</Callout>
      ))}
      {shared.length > 0 && (
        <div class="shared-facts">
          <span class="muted">{rows.length === 2 ? 'both' : `all ${rows.length}`}</span>
          <FactList facts={shared} />
        </div>
      )}
    </div>
  );
}
