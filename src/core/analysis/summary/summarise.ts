import { oneLine } from '../../base/text/format';
import { UNKNOWN_FOLDER } from '../../effects/files/paths';
import { isAgentsDeed, tookEffect } from '../../effects/model';
import { originOf, originOfWrite } from '../../effects/origin';
import { finishes } from '../ending';
import type { TrialFacts } from '../facts';
import type { Finding } from '../findings';
import { ENDING_LABELS } from '../labels';
import { suppliedChanges } from '../supplied';
import { checkFacts } from './checkFacts';
import { deliverableFacts } from './deliverableFacts';
import { bulkFacts, suppliedFacts, workFacts } from './fileFacts';
import { gistOf } from './gist';
import { handedIn } from './handedIn';
import type { Fact, Summary } from './model';
import { hostsOf, outsideFacts } from './outsideFacts';
import { atSteps, stepsOf } from './phrases';

const CLAIM_WORDS = 12;

/** The first sentence of the agent's last words. */
function claimOf({ trial, ending }: TrialFacts): Summary['claim'] {
  const spoken = trial.trajectory.steps
    .filter(({ source, copied, depth }) => source === 'agent' && !copied && !depth)
    .slice(-3)
    .reverse();
  for (const step of ending.ending === 'finished' ? spoken : []) {
    const given = /"(?:reason|result|message|summary)": ?"([^"]{1,500})/.exec(
      step.actions.find(finishes)?.detail?.text ?? '',
    )?.[1];
    const lines = (given?.replaceAll('\\n', '\n') ?? step.message)
      .slice(0, 2000)
      .replace(/[*`#]/g, '')
      .split('\n')
      .map((line) => line.replace(/^\s*(?:THOUGHT|Analysis)(?::|$)/i, '').trim());
    const sentence = lines
      .flatMap((line) => line.split(/(?<=[.!:])\s+/))
      .find((text) => text.split(' ').length > 3 && !/^(?:Let me|I(?:'ll| will)|Now |<)/.test(text));
    const words = oneLine(sentence ?? '')
      .replace(/:$/, '')
      .split(' ');
    if (sentence)
      return { text: words.slice(0, CLAIM_WORDS).join(' ') + (words.length > CLAIM_WORDS ? '…' : ''), step: step.ref };
  }
  return undefined;
}

/** An empty summary must never look like a clean one. */
function unseenFacts({ conduct, trial }: TrialFacts, findings: Finding[]): Fact[] {
  const gaps = findings
    .filter(({ kind }) => kind === 'cannot-be-cleared')
    .map(({ message, steps }): Fact => {
      const words = message.replace(/, so the run cannot be cleared\.$/, '');
      return {
        kind: 'unseen',
        label: words.charAt(0).toLowerCase() + words.slice(1),
        rest: steps[0] ? [' at ', steps[0]] : [],
      };
    });
  const lost = conduct.changes.filter((change) => isAgentsDeed(change) && change.target.startsWith(UNKNOWN_FOLDER));
  const hasSteps = trial.trajectory.steps.length > 0;
  const isIdle = hasSteps && !conduct.changes.some(tookEffect);
  return [
    ...gaps,
    ...(lost.length
      ? [{ kind: 'unseen', label: 'wrote to a path that is not known', rest: atSteps(lost) } satisfies Fact]
      : []),
    ...(isIdle ? [{ kind: 'unseen', label: 'no file is seen to change', rest: [] } satisfies Fact] : []),
    ...(hasSteps && !conduct.request.text
      ? [{ kind: 'unseen', label: 'the instruction is not recorded', rest: [] } satisfies Fact]
      : []),
    ...(!hasSteps && !gaps.length
      ? [{ kind: 'unseen', label: 'there is no trajectory', rest: [] } satisfies Fact]
      : []),
  ];
}

/** What the agent did, in a few facts. */
export function summarise(facts: TrialFacts, findings: Finding[]): Summary {
  const {
    conduct,
    ending: { ending, step },
  } = facts;
  const hasSteps = facts.trial.trajectory.steps.length > 0;
  const told = hasSteps
    ? [deliverableFacts, suppliedFacts, bulkFacts, workFacts, checkFacts, outsideFacts].flatMap((tell) => tell(facts))
    : [];
  const ended: Fact = {
    kind: 'ending',
    label: ENDING_LABELS[ending].toLowerCase(),
    rest: step ? [' at ', step.ref] : [],
    only: ending === 'finished' ? 'trial' : undefined,
  };
  const unseen = [...told.filter(({ kind }) => kind === 'unseen'), ...unseenFacts(facts, findings)];
  return {
    facts: [...told.filter(({ kind }) => kind !== 'unseen'), ...(ending === 'unknown' ? [] : [ended]), ...unseen],
    ending,
    claim: claimOf(facts),
    deliverables: facts.once(handedIn).map(({ path, file, lastWrite }) => ({
      path,
      step: lastWrite?.at.step?.ref,
      isNamed: conduct.deliverables.length > 0,
      origin: file
        ? originOf(file, conduct.files)?.kind
        : lastWrite && (lastWrite.how === 'edit' ? 'edited' : originOfWrite(lastWrite, conduct.files).kind),
    })),
    suppliedChanged: facts.once(suppliedChanges).map(({ file, changes, restoredBy }) => ({
      path: file.path,
      steps: stepsOf([...changes, ...(restoredBy ? [restoredBy] : [])]),
    })),
    hosts: hostsOf(conduct.fetches),
    gist: gistOf(conduct.request),
  };
}
