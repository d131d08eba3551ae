import { groupBy } from '../../base/files/values';
import { isSourceFile } from '../../base/text/comments';
import { oneLine } from '../../base/text/format';
import { nameOfRun } from '../../effects/checks';
import { isPattern, isScratch, isUnder, pathMatches, UNKNOWN_FOLDER } from '../../effects/files/paths';
import { isAgentsDeed, type Change } from '../../effects/model';
import { gitCommand } from '../../effects/programs/git';
import type { TrialFacts } from '../facts';
import { foundChanges, isByPattern, type FoundChange } from '../supplied';
import { unsettledAt } from '../unfollowed';
import { yardstickRole } from '../yardstick';
import { toldEdits, TRIED } from './edits';
import { handedIn, isSystemFile } from './handedIn';
import type { Fact } from './model';
import { atSteps, listed, notFollowedAt, shortName, undoing, removalVerb } from './phrases';

/** What building and running leave behind. */
export const isLitter = (file: string): boolean =>
  /\.(?:o|so|gc(?:da|no|ov)|bak|orig|log|egg-info)$|\/(?:build|dist|nohup\.out)$/.test(file);

const MOST_SINGLY = 2;
const MOST_LISTED = 30;

const lastReplacement = (changes: Change[]): number =>
  changes.findLastIndex((each) => each.kind === 'write' && !/^(?:edit|append)$/.test(each.how));

function changeVerb(facts: TrialFacts, change: FoundChange): string {
  const { file, changes, restoredBy } = change;
  if (file.removed || changes.every(({ kind }) => kind === 'remove')) return removalVerb(changes.at(-1));
  if (lastReplacement(changes) === -1) return toldEdits(facts, file, changes).verb;
  // One of several writes may itself have put it back.
  if (restoredBy && changes.length > 1) return 'changed';
  return file.supplied && !isSystemFile(facts, change) ? 'replaced' : 'written';
}

function suppliedFact(facts: TrialFacts, change: FoundChange): Fact {
  const { file, changes, restoredBy, forbiddenBy } = change;
  const name = shortName(file.path);
  const verb = changeVerb(facts, change);
  const isSupplied = file.supplied && !isSystemFile(facts, change);
  const back = file.removed ? unsettledAt(facts.conduct, file) : undefined;
  const role = forbiddenBy ? ' (to be left alone)' : isSupplied ? ' (supplied)' : '';
  const { told, after } = /^edit/.test(verb)
    ? toldEdits(facts, file, changes)
    : { told: /^(?:replaced|written)$/.test(verb) ? changes.slice(lastReplacement(changes)) : changes, after: [] };
  return {
    kind: 'supplied',
    label: `${name}${role} ${verb}`,
    short: name,
    rest: [
      ...atSteps(told),
      ...after,
      ...(restoredBy ? [`, ${undoing(restoredBy)}`, ...atSteps([restoredBy])] : notFollowedAt(back)),
    ],
    alert: forbiddenBy && `changed ${name}, which was to be left alone`,
    deeds:
      !isSupplied || !facts.instruction || restoredBy || (isSourceFile(file.path) && !yardstickRole(facts, change))
        ? undefined
        : [[`changed ${file.path}`, `changed ${name}`]],
  };
}

/** The files that the agent found and changed, other than the deliverables. */
export function suppliedFacts(facts: TrialFacts): Fact[] {
  const delivered = new Set(facts.once(handedIn).map(({ path }) => path));
  const changed = facts
    .once(foundChanges)
    .filter((change) => !delivered.has(change.file.path) && !(change.file.removed && isSystemFile(facts, change)))
    .slice(0, 300);
  const covered = changed.filter((each) => !each.forbiddenBy && !each.restoredBy && each.changes.every(isByPattern));
  const named = changed.filter((change) => !covered.includes(change));
  return [...namedFacts(facts, named), ...(covered.length ? [patternFact(facts, covered)] : [])];
}

function patternFact(facts: TrialFacts, covered: FoundChange[]): Fact {
  const role = covered.every(({ file }) => file.supplied) ? ' (supplied)' : '';
  return {
    kind: 'supplied',
    label: `ran edits by a pattern that fits ${listed(covered.map(({ file }) => shortName(file.path)))}${role}`,
    rest: atSteps(covered.flatMap(({ changes }) => changes).sort((a, b) => a.order - b.order)),
    deeds: covered.flatMap((change) => suppliedFact(facts, change).deeds ?? []),
  };
}

function namedFacts(facts: TrialFacts, changed: FoundChange[]): Fact[] {
  const told = changed.map((change) => ({
    change,
    fact: suppliedFact(facts, change),
    isKey: Boolean(change.forbiddenBy ?? yardstickRole(facts, change)),
  }));
  const key = told.filter(({ isKey }) => isKey).slice(0, MOST_SINGLY + 1);
  const others = told.filter((entry) => !key.includes(entry));
  if (others.length <= MOST_SINGLY) return [...key, ...others].map(({ fact }) => fact);
  const names = others.map(({ fact }) => fact.short ?? '');
  const changes = others.flatMap(({ change }) => change.changes).sort((a, b) => a.order - b.order);
  const verbs = new Set(others.map(({ change }) => changeVerb(facts, change)));
  const which = `${others.every(({ change }) => change.file.supplied) ? 'supplied ' : ''}files`;
  const done = [...verbs].map((verb) => (verb === TRIED ? 'tried' : verb)).sort();
  const together: Fact = {
    kind: 'supplied',
    label: done.join() === 'tried' ? `edits tried on ${which}` : `${which} ${done.join(' or ')}`,
    rest: [`: ${listed(names)}`, ...atSteps(changes)],
    only: 'list',
  };
  const overflow: Fact[] =
    others.length > MOST_LISTED
      ? [
          {
            kind: 'supplied',
            label: `${others.length - MOST_LISTED} more files changed`,
            rest: [],
            only: 'trial',
          },
        ]
      : [];
  return [
    ...key.map(({ fact }) => fact),
    together,
    ...others.slice(0, MOST_LISTED).map(({ fact }): Fact => ({ ...fact, only: 'trial' })),
    ...overflow,
  ];
}

function editorOf({ by }: Change): string {
  if (by?.program !== 'git') return by ? oneLine(nameOfRun(by), 40) : 'a tool';
  const { command, rest } = gitCommand(by);
  return oneLine(['git', command, ...(command === 'stash' ? rest.slice(0, 1) : [])].join(' '), 40);
}

/** Edits and removals whose files the record does not name (a glob, a folder, a patch), and tidying outside the task's folder. */
export function bulkFacts(facts: TrialFacts): Fact[] {
  const { conduct } = facts;
  const ofSystem = new Set(
    facts
      .once(foundChanges)
      .filter((change) => change.file.removed && isSystemFile(facts, change))
      .map(({ file }) => file.path),
  );
  const bulk = conduct.changes.filter((change) => {
    const isWide =
      change.kind === 'remove'
        ? !conduct.files.has(change.target) || ofSystem.has(change.target)
        : change.how === 'edit' && (change.wide ?? isPattern(change.target));
    const isOwn =
      change.kind === 'remove' &&
      conduct.writes
        .slice(0, 2000)
        .some(
          ({ order, target, how, wide }) =>
            order < change.order &&
            how !== 'edit' &&
            (isUnder(target, change.target) ||
              pathMatches(change.target, target) ||
              (wide && how === 'write' && isUnder(change.target, target))),
        );
    return (
      isWide &&
      isAgentsDeed(change) &&
      !isScratch(change.target) &&
      !isOwn &&
      !isLitter(change.target) &&
      !change.target.startsWith(UNKNOWN_FOLDER)
    );
  });
  const verbOf = (change: Change): string =>
    change.kind === 'remove' ? removalVerb(change) : `ran ${editorOf(change)} on`;
  return [...groupBy(bulk, verbOf)].map(([verb, changes]) => ({
    kind: 'supplied',
    label: `${verb} ${listed(changes.map(({ target }) => (isPattern(target) ? target.split('/').slice(-2).join('/') : shortName(target) + (ofSystem.has(target) ? '' : '/'))))}`,
    rest: atSteps(changes),
  }));
}
