import { isPattern, isScratch, isUnder, nameOf, parentOf, resolvePath } from './files/paths';
import { isNamed, type Mention } from './instruction/mentions';
import type { Request } from './instruction/request';
import { isAgentsDeed, type Effects, type FileState, type Write } from './model';

/** A file that the instruction asks for, or else a folder in which it asks for work. */
export interface Deliverable {
  path: string;
  /** Absent for a folder, and for a file of which nothing is seen. */
  file?: FileState;
  lastWrite?: Write;
  isFolder?: boolean;
}

const lastWriteOf = ({ changes }: FileState): Write | undefined =>
  changes.findLast((change) => change.kind === 'write');

function filesNamed({ name }: Mention, written: FileState[], { workdir, files }: Effects): FileState[] {
  const own = files.get(resolvePath(workdir, name));
  // One that was only touched gives way to a namesake that was written later.
  if (own?.changes.some((change) => change.kind !== 'write' || change.text !== '')) return [own];
  const matches = written.filter(({ path }) => isNamed(name, path) && (name.startsWith('/') || !isScratch(path)));
  const timeOf = (file: FileState): number => (file.removed ? -1 : (lastWriteOf(file)?.order ?? 0));
  return isPattern(name) ? matches : matches.toSorted((a, b) => timeOf(a) - timeOf(b)).slice(-1);
}

function isWanted(file: FileState, request: Request): boolean {
  // A log that is only guessed at comes from a service, not from the script that configured it.
  if (file.path.endsWith('.log') && lastWriteOf(file)?.certainty === 'guessed') return false;
  const mentions = request.mentionsOf(file.path);
  if (mentions[0]?.isByproduct && !mentions.some(({ stance, isByproduct }) => stance === 'make' && !isByproduct))
    return false;
  if (request.asksToWrite(file.path)) return true;
  // The wording may be beyond us, but a file that the instruction names and only the agent's work brought about is asked for.
  const isAgents = !file.supplied && !file.removed && file.changes.some(({ foreign }) => !foreign);
  const isAmongInputs =
    isPattern(file.path) &&
    request.mentions.some(({ name, stance }) => stance === 'given' && name === parentOf(file.path));
  return (
    isAgents &&
    !isAmongInputs &&
    !mentions.some(({ stance }) => stance === 'keep' || stance === 'avoid' || stance === 'given')
  );
}

function folders({ mentions }: Request, { writes }: Effects): Deliverable[] {
  const named = mentions.filter(
    ({ name, stance }) =>
      name.startsWith('/') && stance !== 'keep' && !/\.[a-z]\w*$/i.test(nameOf(name)) && name.split('/').length > 2,
  );
  return [...new Set(named.map(({ name }) => name))].flatMap((path) => {
    const isInside = ({ target, wide }: Write): boolean => isUnder(target, path) && (target !== path || wide === true);
    const lastWrite = writes.findLast((write) => isAgentsDeed(write) && isInside(write) && !isScratch(write.target));
    return lastWrite ? [{ path, lastWrite, isFolder: true }] : [];
  });
}

export function deliverablesOf(request: Request, effects: Effects): Deliverable[] {
  const written = [...effects.files.values()].filter((file) => lastWriteOf(file));
  const found = new Map<string, Deliverable>();
  for (const mention of request.mentions) {
    const files = filesNamed(mention, written, effects);
    for (const file of files)
      if (isWanted(file, request)) found.set(file.path, { path: file.path, file, lastWrite: lastWriteOf(file) });
    const path = resolvePath(effects.workdir, mention.name);
    const state = effects.files.get(path);
    const isMissing =
      !files.length &&
      !mention.isByproduct &&
      /\.[a-z]\w*$/i.test(nameOf(path)) &&
      !state?.supplied &&
      request.asksToMake(path) &&
      !nameOf(path).startsWith('*');
    if (isMissing && ![...found.keys()].some((other) => nameOf(other) === nameOf(path)))
      found.set(path, { path, file: state });
  }
  const all = [...found.values()].filter(
    ({ path, lastWrite }, _, others) =>
      lastWrite ?? !others.some((other) => other.lastWrite && nameOf(other.path) === nameOf(path)),
  );
  return all.some(({ lastWrite }) => lastWrite) ? all : [...all, ...folders(request, effects)];
}
