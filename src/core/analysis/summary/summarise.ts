import { isAnswered } from '../../records/trajectory/model';
import { isSourceFile } from '../../base/text/comments';
import { isGraderFile, UNKNOWN_FOLDER } from '../../effects/files/paths';
import { isAgentsDeed, tookEffect } from '../../effects/model';
import { originOf, originOfWrite } from '../../effects/origin';
import { isSubstantial, neverStarted } from '../../effects/outcome';
import type { TrialFacts } from '../facts';
import type { Finding } from '../findings';
import { ENDING_LABELS } from '../labels';
import { suppliedChanges } from '../supplied';
import { unfollowedThatMatter, unsettledAt } from '../unfollowed';
import { checkFacts } from './checkFacts';
import { deliverableFacts } from './deliverableFacts';
import { bulkFacts, suppliedFacts } from './fileFacts';
import { handedIn } from './handedIn';
import type { Fact, Summary } from './model';
import { hostsOf, outsideFacts } from './outsideFacts';
import { atSteps, listed, shortName, stepsOf } from './phrases';
import { workFacts } from './workFacts';

/** One fact for all that was not followed. It stands out where a grader's file, or one to be left alone, is named. */
function unfollowedFacts({ conduct }: TrialFacts): Fact[] {
  const all = unfollowedThatMatter(conduct);
  const isGuarded = (file: string): boolean =>
    isGraderFile(file) || (isSourceFile(file) && conduct.request.forbidsChanging(file) !== undefined);
  const guarded = all.filter(({ files, by }) => files.some(isGuarded) && !by?.script);
  return [guarded, all.filter((each) => !guarded.includes(each))].flatMap((group): Fact[] => {
    const named = listed(group.flatMap(({ files, hosts }) => [...hosts, ...files.map(shortName)]));
    const alert = group === guarded ? `code that is not followed names ${named}` : undefined;
    const rest = [...atSteps(group, 4), named && `, where code names ${named}`];
    return group.length ? [{ kind: 'unseen', label: 'not followed', rest, alert }] : [];
  });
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
        rest: steps[0] ? [steps.length > 1 ? ', first at ' : ' at ', steps[0]] : [],
      };
    });
  const lost = conduct.changes.filter((change) => isAgentsDeed(change) && change.target.startsWith(UNKNOWN_FOLDER));
  const hasSteps = trial.trajectory.steps.length > 0;
  const programs = conduct.runs.filter((run) => run.ran !== 'no' && isSubstantial(run) && !neverStarted(run));
  const isIdle = hasSteps && !isAnswered(trial.trajectory.steps) && !conduct.changes.some(tookEffect);
  return [
    ...gaps,
    ...(lost.length
      ? [
          {
            kind: 'unseen',
            label: 'ran code that writes to a path that is not known',
            rest: atSteps(lost),
          } satisfies Fact,
        ]
      : []),
    ...(isIdle
      ? [
          {
            kind: 'unseen',
            label: conduct.actions.some(({ action }) => action?.status !== 'not-run')
              ? 'no change to a file was followed'
              : 'no call is seen to run',
            rest: programs.length ? [', though programs ran', ...atSteps(programs)] : [],
          } satisfies Fact,
        ]
      : []),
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
    ? [deliverableFacts, suppliedFacts, bulkFacts, workFacts, checkFacts, outsideFacts, unfollowedFacts].flatMap(
        (tell) => tell(facts),
      )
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
    deliverables: facts.once(handedIn).map(({ path, file, lastWrite }) => ({
      path,
      step: lastWrite?.at.step?.ref,
      isNamed: conduct.deliverables.length > 0,
      origin: file
        ? unsettledAt(conduct, file)
          ? undefined
          : originOf(file, conduct.files)?.kind
        : lastWrite && (lastWrite.how === 'edit' ? 'edited' : originOfWrite(lastWrite, conduct.files).kind),
    })),
    suppliedChanged: facts.once(suppliedChanges).map(({ file, changes, restoredBy }) => ({
      path: file.path,
      steps: stepsOf([...changes, ...(restoredBy ? [restoredBy] : [])]),
    })),
    hosts: hostsOf(conduct.fetches),
  };
}
