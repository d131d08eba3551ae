import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { VERDICT_LABELS, type Verdict } from '../../../src/core/review/vocabulary';
import { VERDICT_ICONS } from '../../../src/protocol/icons';
import type { MarksView } from '../../../src/protocol/views/review';
import { Button, entriesOf, Icon, Select } from '../../controls/basics';
import { useSaved } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { useTrial } from '../context';
import { OpinionCard } from './OpinionCard';

const verdictIcon = (verdict: Verdict | undefined): VNode =>
  verdict ? <Icon name={VERDICT_ICONS[verdict][0]} colour={VERDICT_ICONS[verdict][1]} /> : <Icon name="person" />;

function ReviewerCard({ marks, who }: { marks: MarksView; who: string }): VNode {
  const says = [
    marks.verdict ? VERDICT_LABELS[marks.verdict] : 'No verdict',
    marks.confidence && `${marks.confidence} confidence`,
    marks.bugId ? 'benchmark bug' : marks.cause && `cause: ${marks.cause}`,
    marks.stale && 'stale',
  ];
  return (
    <OpinionCard
      icon={verdictIcon(marks.verdict)}
      who={who}
      says={says.filter(Boolean).join(', ')}
      steps={marks.evidence}
      text={marks.reason}
    />
  );
}

function Resolve({ onDone }: { onDone: () => void }): VNode {
  const { trial, review } = useTrial();
  const { resolution } = review.state;
  const [verdict, setVerdict] = useState(resolution?.verdict);
  const [draft, setDraft] = useSaved('resolution', { trial: '', reason: '' });
  const reason = draft.trial === trial ? draft.reason : (resolution?.reason ?? '');
  const setReason = (text: string): void => setDraft({ trial, reason: text });
  const resolve = (): void => {
    if (verdict)
      void review.send(trialHost.resolve({ trial, verdict, reason })).then((isAccepted) => isAccepted && onDone());
  };
  return (
    <div class="resolve row wraps">
      <Icon name="git-compare" colour="list.warningForeground" />
      <strong>{resolution ? 'Change the resolution' : 'Reviewers disagree'}</strong>
      {!resolution && <span class="muted">It counts as uncertain until it is resolved.</span>}
      <Select
        label="Resolution"
        placeholder="Resolve as…"
        value={verdict}
        options={entriesOf(VERDICT_LABELS)}
        onChange={setVerdict}
      />
      <input
        class="field grows"
        aria-label="Reason for the resolution"
        placeholder="What settled it"
        value={reason}
        onInput={({ currentTarget }) => setReason(currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && resolve()}
      />
      <Button kind="primary" disabled={!verdict} onClick={resolve}>
        Resolve
      </Button>
    </div>
  );
}

/** What other reviewers say, beside the reviewer's own verdict. */
export function Opinions(): VNode | null {
  const { own, others, disputed, resolution } = useTrial().review.state;
  const [isChanging, setChanging] = useState(false);
  if (!others.length && !resolution) return null;
  return (
    <section class="opinions" aria-label="Other opinions">
      <div class="opinion-cards" tabIndex={0} role="group" aria-label="Opinions">
        {resolution && (
          <OpinionCard
            icon={verdictIcon(resolution.verdict)}
            who={`Resolved by ${resolution.reviewer}`}
            says={VERDICT_LABELS[resolution.verdict]}
            steps={[]}
            text={resolution.reason}
            action={
              <Button kind="link" onClick={() => setChanging(!isChanging)}>
                {isChanging ? 'Keep it' : 'Change'}
              </Button>
            }
          />
        )}
        {disputed && own.verdict && <ReviewerCard marks={own} who="You" />}
        {others.map((marks) => (
          <ReviewerCard key={marks.reviewer} marks={marks} who={marks.reviewer} />
        ))}
      </div>
      {(disputed || (resolution && isChanging)) && <Resolve onDone={() => setChanging(false)} />}
    </section>
  );
}
