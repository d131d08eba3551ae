import type { VNode } from 'preact';
import { evidenceStrings } from '../../../src/core/review/evidence';
import { trialHost } from '../../shared/host';
import { focusMainList } from '../../controls/keys';
import { useTrial } from '../context';

/** Text in the field that is not in the journal. */
export interface EvidenceDraft {
  text: string;
  isRefused?: true;
}

interface Props {
  draft?: EvidenceDraft;
  onDraft: (draft: EvidenceDraft | undefined) => void;
}

/** Half a range names other steps than the whole, so this is saved when the reviewer leaves it, not at each key. */
export function EvidenceField({ draft, onDraft }: Props): VNode {
  const { trial, review } = useTrial();
  const commit = async (): Promise<void> => {
    if (!draft) return;
    const { text } = draft;
    // Text that is refused stays in the field, to be corrected.
    onDraft((await review.send(trialHost.typeEvidence({ trial, text }))) ? undefined : { text, isRefused: true });
  };
  return (
    <input
      class="field evidence-field"
      aria-label="Evidence steps"
      aria-invalid={draft?.isRefused}
      placeholder="Evidence (e)"
      title="Evidence steps, such as 12-14, 27. Press e on a step, and Shift+e for a range."
      value={draft?.text ?? evidenceStrings(review.state.own.evidence).join(', ')}
      onInput={({ currentTarget }) => onDraft({ text: currentTarget.value })}
      onBlur={() => void commit()}
      onKeyDown={({ key }) => key === 'Enter' && focusMainList()}
    />
  );
}
