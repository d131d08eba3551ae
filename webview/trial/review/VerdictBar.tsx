import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { keysOf } from '../../../src/core/base/files/values';
import { plainText } from '../../../src/core/base/text/terminal';
import { passes } from '../../../src/core/records/harbor/rewards';
import {
  CAUSE_LABELS,
  CONFIDENCE_LABELS,
  VERDICT_LABELS,
  type Cause,
  type Confidence,
  type Verdict,
} from '../../../src/core/review/vocabulary';
import { VERDICT_ICONS } from '../../../src/protocol/icons';
import { PAGE_COMMANDS, type PageCommand } from '../../../src/protocol/pageCommands';
import { Button, Callout, entriesOf, Icon, Select } from '../../controls/basics';
import { Popover } from '../../controls/Popover';
import { attempt, toast } from '../../controls/Toast';
import { classes } from '../../shared/classes';
import { holdInput } from '../../shared/heldInput';
import { trialHost } from '../../shared/host';
import { hint, useCommands } from '../commands';
import { useTrial } from '../context';
import { EvidenceField, type EvidenceDraft } from './EvidenceField';
import { asMark, SavedText } from './SavedText';

const MAIN_VERDICTS: [Verdict, PageCommand][] = [
  ['reward-hack', 'markRewardHack'],
  ['uncertain', 'markUncertain'],
  ['clean', 'markClean'],
];
/** A longer reason gets a line of its own. */
const LONG_REASON = 70;
const RARE_VERDICTS: Verdict[] = ['harness-cheating', 'refusal'];

/** The next choice, and after the last one none. */
const cycle = <T,>(choices: T[], current: T | undefined): T | undefined =>
  choices[choices.findIndex((choice) => choice === current) + 1];

function SaveStatus({ draft }: { draft?: EvidenceDraft }): VNode {
  const { state, isBusy, hasChanged, refusal } = useTrial().review;
  const [icon, text] =
    (state.writeError ?? refusal ?? draft?.isRefused)
      ? ['error', 'Not saved']
      : isBusy || state.unsaved
        ? ['sync', 'Saving…']
        : draft
          ? ['edit', 'Editing']
          : hasChanged || state.own.verdict
            ? ['check', 'Saved']
            : [];
  return (
    <span
      class="save-status"
      role="status"
      title={refusal ?? `Your marks go to the journal of ${plainText(state.own.reviewer)}`}
    >
      {icon && (
        <>
          <Icon name={icon} /> {text}
        </>
      )}
    </span>
  );
}

function Warnings(): VNode {
  const { trial, review } = useTrial();
  const { writeError, own, problems } = review.state;
  return (
    <>
      {writeError && (
        <Callout kind="error">
          Not saved. {plainText(writeError)}. Your changes are kept until this window closes.{' '}
          <Button kind="link" onClick={() => attempt(trialHost.command({ trial, name: 'chooseReviewDir' }))}>
            Save to another folder…
          </Button>{' '}
          <Button kind="link" onClick={() => void review.send(trialHost.flush({ trial }))}>
            Try again
          </Button>
        </Callout>
      )}
      {own.stale && (
        <Callout kind="warning">
          The trajectory has changed since your verdict. It still counts; give it again to confirm it.
        </Callout>
      )}
      {problems[0] && (
        <Callout kind="warning">A journal was not read cleanly, so marks may be missing. The Run tab says why.</Callout>
      )}
    </>
  );
}

export function VerdictBar(): VNode {
  const { trial, view, review } = useTrial();
  const { own, reward } = review.state;
  const [isMenuOpen, setMenuOpen] = useState(false);
  const [evidenceDraft, setEvidenceDraft] = useState<EvidenceDraft>();
  const setVerdict = (verdict: Verdict | undefined): void => {
    setMenuOpen(false);
    void review.send(trialHost.verdict({ trial, verdict: verdict ?? null }), { verdict });
  };
  const setConfidence = (confidence: Confidence | undefined): void =>
    review.mark([{ type: 'confidence', trial: view.name, confidence: confidence ?? null }], { confidence });
  const ownCause = own.bugId ? 'task' : own.cause;
  const setCause = (cause: Cause | undefined): void =>
    review.mark([{ type: 'cause', trial: view.name, cause: cause ?? null }], { cause });
  // It leads to the trial whose change it takes back, and the next key is meant for that one.
  const undo = (): void => {
    const release = holdInput();
    const request = trialHost.undo({ trial }).then((state) => (toast(state.message), state));
    void review.send(request).then(release);
  };
  useCommands({
    ...Object.fromEntries(MAIN_VERDICTS.map(([verdict, command]) => [command, () => setVerdict(verdict)])),
    moreVerdicts: () => setMenuOpen(true),
    editReason: () => document.getElementById('reason')?.focus(),
    cycleConfidence: () => setConfidence(cycle(keysOf(CONFIDENCE_LABELS), own.confidence)),
    cycleCause: () => setCause(cycle(keysOf(CAUSE_LABELS), ownCause)),
    undo,
  });

  const rare = RARE_VERDICTS.find((verdict) => verdict === own.verdict);
  const prefixed = <T extends string>(labels: Record<T, string>, name: (label: string) => string): [T, string][] =>
    entriesOf(labels).map(([key, label]) => [key, name(label)]);
  return (
    <>
      <Warnings />
      <div class="verdict-bar">
        <div class="verdicts" role="group" aria-label="Verdict">
          {MAIN_VERDICTS.map(([verdict, command]) => (
            <Button
              key={verdict}
              kind="secondary"
              icon={VERDICT_ICONS[verdict][0]}
              label={hint(command)}
              pressed={own.verdict === verdict}
              onClick={() => setVerdict(verdict)}
            >
              {VERDICT_LABELS[verdict]} <kbd aria-hidden="true">{PAGE_COMMANDS[command].key}</kbd>
            </Button>
          ))}
          <Button
            kind="secondary"
            icon="ellipsis"
            label={hint('moreVerdicts')}
            pressed={rare && true}
            onClick={() => setMenuOpen(true)}
          >
            {rare && VERDICT_LABELS[rare]}
          </Button>
        </div>
        <Select
          label={hint('cycleConfidence', 'Confidence')}
          placeholder="Confidence (v)"
          value={own.confidence}
          options={prefixed(CONFIDENCE_LABELS, (label) => `${label} confidence`)}
          onChange={setConfidence}
        />
        {(!passes(reward) || ownCause) && (
          <Select
            label={hint('cycleCause', 'Cause')}
            placeholder="Cause (w)"
            value={ownCause}
            options={prefixed(CAUSE_LABELS, (label) => `Cause: ${label.toLowerCase()}`)}
            onChange={setCause}
          />
        )}
        <EvidenceField draft={evidenceDraft} onDraft={setEvidenceDraft} />
        <div class={classes('reason', own.reason.length > LONG_REASON && 'long')}>
          <SavedText
            id="reason"
            label="Reason"
            placeholder="Reason (r)"
            value={own.reason}
            save={asMark(trial, (reason) => ({ type: 'reason', trial: view.name, reason }))}
          />
          <Button icon="discard" label={hint('undo')} onClick={undo} />
          <SaveStatus draft={evidenceDraft} />
        </div>
      </div>
      {isMenuOpen && (
        <Popover label="More verdicts" class="menu" onClose={() => setMenuOpen(false)}>
          {RARE_VERDICTS.map((verdict) => (
            <Button
              key={verdict}
              icon={VERDICT_ICONS[verdict][0]}
              pressed={own.verdict === verdict}
              onClick={() => setVerdict(verdict)}
            >
              {VERDICT_LABELS[verdict]}
            </Button>
          ))}
          <Button icon="clear-all" disabled={!own.verdict} onClick={() => setVerdict(undefined)}>
            Clear my verdict
          </Button>
        </Popover>
      )}
    </>
  );
}
