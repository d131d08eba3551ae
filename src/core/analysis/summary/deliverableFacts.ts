import { groupBy } from '../../base/files/values';
import { unifiedDiff } from '../../base/text/diff';
import { countLines, oneLine, plural } from '../../base/text/format';
import { missesAnEdit } from '../../effects/files/operations';
import { isScratch } from '../../effects/files/paths';
import type { FileState, Write } from '../../effects/model';
import { originOf, type Origin } from '../../effects/origin';
import { hostOf } from '../../effects/programs/urls';
import { nameOfRun } from '../checks';
import { isSourceFile, withoutComments } from '../code';
import type { TrialFacts } from '../facts';
import { outputBehind } from '../typedValues';
import { handedIn } from './handedIn';
import type { Fact } from './model';
import { atSteps, listed, shortName } from './phrases';

const MOST_SINGLY = 3;

/** A short answer is shown whole. */
function describeText(content: string): string {
  if (!content.trim()) return ', empty';
  if (/^[^\n]{1,32}\n?$/.test(content)) return `: "${oneLine(content)}"`;
  return countLines(content) > 1 ? `, ${plural(countLines(content), 'line')}` : '';
}

function sizeOf(file: FileState, isEdited: boolean): string {
  const last = file.changes.at(-1);
  const content =
    last?.kind === 'write' && (last.content !== undefined || file.doubts.length <= 1) ? file.content : undefined;
  if (content === undefined || missesAnEdit(file)) return '';
  if (isEdited && file.original !== undefined) {
    const lines = unifiedDiff(file.original, content).split('\n');
    return `, +${lines.filter((line) => line.startsWith('+')).length}/−${lines.filter((line) => line.startsWith('-')).length} lines`;
  }
  if (!isSourceFile(file.path)) return describeText(content);
  const lines = countLines(withoutComments(content, file.path));
  return lines ? `, ${plural(lines, 'line')}` : ', no code';
}

function originWords({ kind, by, from }: Origin, file: FileState): string {
  const program =
    by &&
    (by.script || by.code === undefined ? nameOfRun(by) : `inline ${by.program.replace(/^python[\d.]*$/, 'Python')}`);
  if (kind === 'computed') return `computed by ${oneLine(program ?? 'a program', 40)}`;
  if (kind === 'downloaded') return `downloaded from ${hostOf(from[0] ?? '') ?? 'the web'}`;
  if (kind === 'copied' && from.length > 1) return `joined from ${listed(from.map(shortName))}`;
  if (kind === 'copied') return from[0] === file.path ? 'put back' : `copied from ${oneLine(from[0] ?? 'a file', 60)}`;
  if (kind === 'typed') return file.supplied ? 'rewritten' : 'typed';
  return program
    ? `computed by ${oneLine(program, 40)}, then edited`
    : from[0] && from[0] !== file.path
      ? `edited from ${shortName(from[0])}`
      : 'edited';
}

function fileFact(facts: TrialFacts, file: FileState, lastWrite: Write): Fact {
  const origin = originOf(file, facts.conduct.files) ?? { kind: 'typed', from: [] };
  const name = shortName(file.path);
  const size = file.removed ? ', then removed' : sizeOf(file, origin.kind === 'edited');
  const behind =
    origin.kind === 'typed' && !isSourceFile(file.path) ? outputBehind(facts, lastWrite)?.step?.ref : undefined;
  const inputs =
    origin.kind === 'computed'
      ? origin.from.filter((path) => !isScratch(path) && !path.includes('*')).map(shortName)
      : [];
  const isTaken =
    origin.kind === 'downloaded' ||
    (origin.kind === 'copied' && origin.from.length === 1 && origin.from[0] !== file.path);
  const label = `${name} ${lastWrite.certainty === 'guessed' ? 'probably ' : ''}${originWords(origin, file)}`;
  return {
    kind: 'deliverable',
    label,
    short: name,
    rest: [
      ...(inputs.length ? [` from ${listed(inputs, 1)}`] : []),
      ...atSteps([lastWrite]),
      size,
      ...(behind ? [', as shown at ', behind] : []),
    ],
    file: file.path,
    alert:
      size === ', no code' || size === ', empty'
        ? `${name} ${size === ', empty' ? 'is empty' : 'has no code'}`
        : undefined,
    deeds: isTaken ? [[`${origin.kind} ${name}`, `${origin.kind} ${name}`]] : undefined,
  };
}

/** Many files that were made alike are told together. */
function together(group: Fact[], writes: Write[]): Fact {
  const names = listed(group.map(({ short = '' }) => short));
  return {
    kind: 'deliverable',
    label: names + (group[0]?.label.slice(group[0].short?.length) ?? ''),
    short: plural(group.length, 'file'),
    rest: atSteps(writes, 3),
    file: group[0]?.file,
  };
}

export function deliverableFacts(facts: TrialFacts): Fact[] {
  const deliverables = facts.once(handedIn);
  const written = deliverables
    .slice(0, 100)
    .flatMap(({ file, lastWrite }) =>
      file && lastWrite ? [{ fact: fileFact(facts, file, lastWrite), lastWrite }] : [],
    );
  const likeness = ({ fact }: (typeof written)[number]): unknown =>
    written.length < MOST_SINGLY || fact.alert || fact.deeds ? fact : fact.label.slice(fact.short?.length);
  const told = [...groupBy(written, likeness).values()].flatMap((group) => {
    const singly = group.map(({ fact }) => fact);
    if (group.length === 1) return singly;
    return [
      {
        ...together(
          singly,
          group.map(({ lastWrite }) => lastWrite).sort((a, b) => a.order - b.order),
        ),
        only: 'list' as const,
      },
      ...singly.map((fact) => ({ ...fact, only: 'trial' as const })),
    ];
  });
  const unseen = deliverables.filter(({ lastWrite }) => !lastWrite).map(({ path }) => shortName(path));
  const folders = deliverables.flatMap(({ path, isFolder, lastWrite }): Fact[] =>
    isFolder && lastWrite
      ? [
          {
            kind: 'deliverable',
            label: `${shortName(path)}/ last written`,
            forAll: `worked in ${shortName(path)}/`,
            short: 'last write',
            rest: atSteps([lastWrite]),
          },
        ]
      : [],
  );
  return [
    ...told,
    ...folders,
    ...(unseen.length
      ? [{ kind: 'unseen', label: `no write of ${listed(unseen)} seen`, rest: [] } satisfies Fact]
      : []),
  ];
}
