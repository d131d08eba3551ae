import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { BriefView } from '../../../src/protocol/views/passes';
import { Prose } from '../../brief/Quoted';
import { Await, Button, Callout } from '../../controls/basics';
import { useLoad } from '../../shared/hooks';
import { jobHost } from '../../shared/host';

const MOST_TESTS = 8;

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
  brief: BriefView;
  notes: string[];
  /** It was read above another pass of the task, and takes one line. */
  isRead: boolean;
  isWhole: boolean;
  onToggle: () => void;
}

/** What the task asks, and what its verifier tests. */
export function TaskRequest({
  brief: { address, request, system, tests },
  notes,
  isRead,
  isWhole,
  onToggle,
}: Props): VNode {
  const names = tests.map((name) => name.replace(/^.*(?:::|\btest_)/, '').replaceAll('_', ' '));
  const shown = isWhole ? names : names.slice(0, MOST_TESTS);
  const isFolded = isRead && !isWhole;
  return (
    <div class="brief task-request">
      <div class="excerpt">
        <span class="excerpt-label">Asked</span>
        <div class="excerpt-body">
          <div class="excerpt-head">
            <span class={isFolded ? 'ellipsis muted' : 'request'}>
              <Prose
                text={isWhole ? 'The whole instruction' : plainText(request) || 'The instruction is not recorded.'}
              />
            </span>
            <Button
              icon={isWhole ? 'fold' : 'unfold'}
              label="The whole instruction (x)"
              pressed={isWhole}
              onClick={onToggle}
            />
          </div>
          {isWhole && <Instruction trial={address} />}
        </div>
      </div>
      {!isRead && !isWhole && system && (
        <div class="excerpt">
          <span class="excerpt-label">System</span>
          <span class="request">{plainText(system)}</span>
        </div>
      )}
      {!isFolded && names.length > 0 && (
        <div class="excerpt">
          <span class="excerpt-label">Tested</span>
          <span class="muted">
            {plainText(shown.join(' · '))}
            {names.length > shown.length && ' …'}
          </span>
        </div>
      )}
      {!isFolded && notes.map((note) => <Callout key={note}>{note}</Callout>)}
    </div>
  );
}
