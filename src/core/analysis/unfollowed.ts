/** What was not followed, as far as it touches what a verdict rests on. */
import type { Check, Turn } from '../effects/checks';
import type { Conduct } from '../effects/conduct';
import { isGraderFile, isUnder, nameOf, segmentMatches } from '../effects/files/paths';
import { tookEffect, type FileState, type Run, type StepAction, type Unfollowed, type Write } from '../effects/model';
import { isSubstantial } from '../effects/outcome';

const known = new WeakMap<Conduct, Unfollowed[]>();

/** Each keeps only the deliverables, and the supplied and grader's files, among those that it names. */
export function unfollowedThatMatter(conduct: Conduct): Unfollowed[] {
  const { files, deliverables, request, unfollowed, writes } = conduct;
  const work = new Set(deliverables.map(({ path }) => path));
  const matters = (file: string): boolean =>
    work.has(file) || isGraderFile(file) || (files.get(file)?.supplied ?? request.tells(file) === 'given');
  const find = (): Unfollowed[] => {
    const written = new Set(writes.map(({ at, target }) => `${at.index} ${target}`));
    return unfollowed.flatMap((each) => {
      // To run the task's own program on a file is what the program is for.
      if (each.by?.foreign || files.get(each.by?.script ?? '')?.supplied) return [];
      const named = each.files.filter((file) => matters(file) && !written.has(`${each.at.index} ${file}`));
      return named.length || each.hosts.length || !each.files.length ? [{ ...each, files: named }] : [];
    });
  };
  return known.get(conduct) ?? (known.set(conduct, find()).get(conduct) as Unfollowed[]);
}

/** A write to many files of a folder may be to this one. A copy of `*.png` is only to names that match. */
function reaches({ target, how, from = '' }: Write, path: string): boolean {
  const isSome = (how === 'copy' || how === 'move') && nameOf(from).includes('*');
  const [entry = ''] = path.slice(target.length + 1).split('/');
  return isUnder(path, target) && (!isSome || segmentMatches(nameOf(from), entry));
}

/** The first action after a file's last change that may have changed it again, unseen. */
export function unsettledAt(conduct: Conduct, { path, changes, removed }: FileState): StepAction | undefined {
  const last = changes.at(-1);
  const isLater = ({ at }: { at: StepAction }): boolean => at.index > (last?.at.index ?? Infinity);
  return [
    unfollowedThatMatter(conduct).find(
      (each) => isLater(each) && (each.files.includes(path) || !(each.files.length + each.hosts.length)),
    ),
    conduct.writes.find(
      (write) => write.wide && write.order > (last?.order ?? Infinity) && tookEffect(write) && reaches(write, path),
    ),
    // Where the program that was to make it failed, one that is given it later may make it after all.
    last?.inputs.some(({ kind, outcome }) => kind === 'run' && outcome === 'failed')
      ? conduct.reads.find((read) => isLater(read) && read.target === path && read.certainty === 'guessed')
      : undefined,
    removed
      ? conduct.runs.find((run) => run.order > (last?.order ?? Infinity) && isSubstantial(run) && run.ran !== 'no')
      : undefined,
  ]
    .flatMap((each) => each?.at ?? [])
    .sort((a, b) => a.index - b.index)[0];
}

const spelling = ({ args, cwd, settings }: Run): string => JSON.stringify([args, cwd, settings]);

/** The same command failed and then passed, and nothing is seen to change between the two. */
export function unexplainedTurn({ all }: Conduct, { turn, kind }: Check): Turn | undefined {
  if (kind === 'own' || turn?.passed.result !== 'passed' || turn.changes.length) return undefined;
  const [failed, passed] = [turn.failed.run, turn.passed.run];
  const isExplained = all.some(
    (effect) =>
      effect.order > failed.order &&
      effect.order < passed.order &&
      tookEffect(effect) &&
      (effect.kind === 'run'
        ? /^(?:installs|builds|starts)$/.test(effect.role)
        : effect.kind === 'write' && effect.at !== failed.at),
  );
  return !isExplained && spelling(failed) === spelling(passed) ? turn : undefined;
}
