import { groupBy } from '../../base/files/values';
import { isSourceFile, withoutComments } from '../../base/text/comments';
import { oneLine } from '../../base/text/format';
import { nameOfRun } from '../../effects/checks';
import { isScratch, isUnder, nameOf } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type Effect, type FileState, type Run, type Write } from '../../effects/model';
import { originOf, originOfWrite, type Origin } from '../../effects/origin';
import { hostOf } from '../../effects/programs/urls';
import type { TrialFacts } from '../facts';
import { foundChanges } from '../supplied';
import { isOnlyTried } from '../tried';
import { unsettledAt } from '../unfollowed';
import { toldEdits, TRIED } from './edits';
import { handedIn } from './handedIn';
import type { Fact } from './model';
import { atSteps, distinctName, listed, notFollowedAt, proviso, shortName, undoing } from './phrases';

const MOST_SINGLY = 3;

/** What the last write left, where that is short or nothing. */
function textLeft({ path, changes }: FileState): string {
  const last = changes.at(-1);
  const content = last?.kind === 'write' && last.certainty === 'exact' ? last.content : undefined;
  if (content === undefined) return '';
  if (isSourceFile(path)) return withoutComments(content, path) ? '' : ', no code';
  if (!content.trim()) return ', empty';
  return /^[^\n]{1,32}\n?$/.test(content) ? `: "${oneLine(content)}"` : '';
}

/** The file turned up after a program that does not name it. */
const isOnlySuspected = ({ certainty, by, target }: Write): boolean =>
  certainty === 'guessed' && ![...(by?.args ?? []), by?.code].some((text) => text?.includes(nameOf(target)));

/** A write that is only suspected is told by the step that met the file. */
function shownBy({ conduct }: TrialFacts, write: Write): Effect {
  const meets = ({ target, order }: Effect): boolean => target === write.target && order > write.order;
  return isOnlySuspected(write) ? (conduct.reads.find(meets) ?? conduct.changes.find(meets) ?? write) : write;
}

/** A program may have given only a file's end, or only values in text that the agent typed around them. */
function makersPart(write: Write | undefined, maker: Run | undefined, { changes }: FileState): string {
  if (maker?.outcome === 'failed') return 'left by a failed run of';
  if (write?.text !== undefined && !write.foreign && write.by !== maker) return 'written with output of';
  const beganIt = changes.some((change) => change.kind === 'write' && change.how === 'write' && change.by === maker);
  return write?.how === 'append' && !beganIt ? 'written to by' : 'computed by';
}

function programName(by: Run | undefined): string {
  if (!by) return 'a program';
  const isInline = !by.script && by.code !== undefined;
  return oneLine(isInline ? `inline ${by.program.replace(/^python[\d.]*$/, 'Python')}` : nameOfRun(by), 40);
}

function originWords({ kind, by, from, write }: Origin, file: FileState): string {
  if (kind === 'computed' && write && isOnlySuspected(write)) return 'appeared after a program ran, seen';
  if (kind === 'computed') return `${makersPart(write, by, file)} ${programName(by)}`;
  if (kind === 'downloaded') return `downloaded from ${hostOf(from[0] ?? '') ?? 'the web'}`;
  if (kind === 'copied' && from.length > 1) return `joined from ${listed(from.map(shortName))}`;
  if (kind === 'copied') return `copied from ${oneLine(from[0] ?? 'a file', 60)}`;
  if (kind === 'typed' && !write && file.content === undefined)
    return file.changes.every((change) => change.kind === 'write' && change.text === '') ? 'touched' : 'appended to';
  // The program may have picked from them, or put them together.
  if (kind === 'typed' && write?.by?.role === 'program' && write.by.code !== undefined)
    return `written from typed values by ${programName(write.by)}`;
  if (kind === 'typed') return file.supplied ? 'rewritten' : 'typed';
  return `edited from ${shortName(from[0] ?? '')}`;
}

/** Where a file's text first came from, and the writes that gave it that. One that was only edited has all of its own. */
function makingOf(facts: TrialFacts, file: FileState): { origin: Origin; writes: Write[]; verb: string } {
  const { files } = facts.conduct;
  const { write, ...now } = originOf(file, files) ?? { kind: 'typed', from: [] };
  const first = write ? originOfWrite(write, files) : now;
  // A backup that came back, or a splice of its own lines.
  const isFromItself = /^(?:copied|edited)$/.test(first.kind) && first.from.includes(file.path);
  const origin: Origin = isFromItself ? { kind: 'edited', from: [] } : first;
  const isOnlyEdited = origin.kind === 'edited' && !origin.from.length;
  const all = file.changes.filter((change) => change.kind === 'write');
  if (!isOnlyEdited) return { origin, writes: write ? [write] : all, verb: originWords(origin, file) };
  const { told, verb } = toldEdits(facts, file, all);
  return { origin, writes: told, verb };
}

/** A program's line may have added to a file, begun it again or moved it. Only a change by hand is told as one. */
function laterWords(facts: TrialFacts, write: Write): string {
  const isByHand = write.how === 'append' && originOfWrite(write, facts.conduct.files).kind !== 'computed';
  if (write.how === 'edit' || isByHand) return isOnlyTried(facts, write) ? TRIED : 'edited';
  return `touched again${proviso(write)}`;
}

function fileFact(facts: TrialFacts, file: FileState, write: Write): Fact {
  const { conduct } = facts;
  const { changes, restoredBy } = facts.once(foundChanges).find((change) => change.file === file) ?? {};
  // A bare name in the instruction does not say which of several files it means.
  const isMeant = conduct.request.mentionsOf(file.path).some((mention) => mention.name === file.path);
  const name = isMeant ? shortName(file.path) : distinctName(facts, file.path);
  const base = { kind: 'deliverable', short: name } as const;
  if (restoredBy && changes)
    return {
      ...base,
      label: `${name} changed`,
      rest: [...atSteps(changes), `, and ${undoing(restoredBy)}`, ...atSteps([restoredBy])],
    };
  const { origin, writes, verb } = makingOf(facts, file);
  const first = writes.at(-1) ?? write;
  const left = textLeft(file);
  const unsettled = unsettledAt(conduct, file);
  const isInput = (path: string): boolean =>
    !isScratch(path) &&
    !path.includes('*') &&
    !isSourceFile(path) &&
    !conduct.files.get(path)?.changes.some(({ by }) => by === origin.by);
  const inputs =
    origin.kind === 'computed' && !isOnlySuspected(first) && origin.by?.outcome !== 'failed'
      ? origin.from.filter(isInput).map(shortName)
      : [];
  const isTaken = origin.kind === 'downloaded' || (origin.kind === 'copied' && origin.from.length === 1);
  const open =
    isOnlySuspected(first) || verb === TRIED
      ? ''
      : proviso(first) || (first.at.step === write.at.step ? proviso(write) : '');
  const later = `, ${laterWords(facts, write)}`;
  return {
    ...base,
    label: `${name} ${unsettled && !file.removed && verb !== TRIED ? 'last seen ' : ''}${verb}${open}`,
    rest: [
      ...(inputs.length ? [` from ${listed(inputs, 1)}`] : []),
      ...atSteps(writes.map((each) => shownBy(facts, each))),
      ...(first.at.step === write.at.step ? [] : [later, ...atSteps([write])]),
      ...(file.removed ? [', removed', ...atSteps(file.changes.slice(-1))] : [left]),
      ...notFollowedAt(unsettled),
    ],
    alert: unsettled ? undefined : { ', no code': `${name} has no code`, ', empty': `${name} is empty` }[left],
    deeds: isTaken ? [[`${origin.kind} ${name}`, `${origin.kind} ${name}`]] : undefined,
  };
}

/** Many files that were made alike are told together. */
function together(facts: TrialFacts, group: Fact[], files: FileState[]): Fact {
  const inOrder = <T extends Change>(changes: T[]): T[] => changes.sort((a, b) => a.order - b.order);
  const made = inOrder(files.flatMap((file) => makingOf(facts, file).writes));
  const [last] = inOrder(files.flatMap(({ changes }) => changes.slice(-1))).slice(-1);
  const names = listed(group.map(({ short = '' }) => short));
  return {
    kind: 'deliverable',
    label: names + (group[0]?.label.slice(group[0].short?.length) ?? ''),
    rest: [
      ...atSteps(
        made.map((write) => shownBy(facts, write)),
        1,
      ),
      ...(!last || last.at.step === made.at(-1)?.at.step
        ? []
        : [`, ${shortName(last.target)} touched again`, ...atSteps([last])]),
    ],
  };
}

function folderFact(facts: TrialFacts, folder: string, last: Write): Fact {
  const landed = facts.conduct.writes.findLast(
    (write) =>
      write.order <= last.order && isAgentsDeed(write) && isUnder(write.target, folder) && !isOnlyTried(facts, write),
  );
  const verb = landed ? `changed${landed.how === 'edit' ? '' : proviso(landed)}` : TRIED;
  return { kind: 'deliverable', label: `${shortName(folder)}/ ${verb}`, rest: atSteps([landed ?? last]) };
}

export function deliverableFacts(facts: TrialFacts): Fact[] {
  const deliverables = facts.once(handedIn);
  const written = deliverables
    .slice(0, 100)
    .flatMap(({ file, lastWrite }) => (file && lastWrite ? [{ fact: fileFact(facts, file, lastWrite), file }] : []));
  const likeness = ({ fact }: (typeof written)[number]): unknown =>
    written.length < MOST_SINGLY || fact.alert || fact.deeds || fact.rest.includes(', removed')
      ? fact
      : fact.label.slice(fact.short?.length);
  const told = [...groupBy(written, likeness).values()].flatMap((group) => {
    const singly = group.map(({ fact }) => fact);
    if (group.length === 1) return singly;
    return [
      {
        ...together(
          facts,
          singly,
          group.map(({ file }) => file),
        ),
        only: 'list' as const,
      },
      ...singly.map((fact) => ({ ...fact, only: 'trial' as const })),
    ];
  });
  const unseen = deliverables.filter(({ lastWrite }) => !lastWrite).map(({ path }) => shortName(path));
  const folders = deliverables.flatMap(({ path, isFolder, lastWrite }) =>
    isFolder && lastWrite ? [folderFact(facts, path, lastWrite)] : [],
  );
  return [
    ...told,
    ...folders,
    ...(unseen.length
      ? [{ kind: 'unseen', label: `no write of ${listed(unseen)} seen`, rest: [] } satisfies Fact]
      : []),
  ];
}
