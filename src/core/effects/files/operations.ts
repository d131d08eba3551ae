/** What shell commands, Python calls and tools do to files, each in one way. */
import { BUDGET } from '../budget';
import { doubted, type FileState, type Provenance, type Write } from '../model';
import type { World } from '../world';
import { isPattern, nameOf, parentOf, resolvePath } from './paths';
import type { Writing } from './virtualFiles';

/** Text that goes into a file. Without `text` it is a program's output; without `known`, only its outline. */
export interface Payload {
  text?: string;
  known?: boolean;
}

export function put(
  { files }: World,
  provenance: Provenance,
  name: string,
  { text, known }: Payload,
  append: boolean,
  outcome?: Writing['outcome'],
): void {
  const target = files.behindLinks(name);
  const doubt =
    text === undefined ? "it holds a program's output" : known ? undefined : 'part of its text cannot be replayed';
  if (!append) return files.write(provenance, { target, how: 'write', text, content: text, doubt, outcome });
  const state = files.get(target);
  const isNew = state
    ? state.removed
    : files.presence.absentBefore(target, provenance.at.index) !== undefined &&
      !files.presence.makerOf(target, provenance.at.index);
  const before = isNew ? '' : state?.content;
  const content = before === undefined || text === undefined ? undefined : before + text;
  const unknownBase =
    before === undefined && !state?.doubts.length ? 'what the file held before is unknown' : undefined;
  files.write(provenance, { target, how: 'append', text, content, doubt: doubt ?? unknownBase, outcome });
}

const UNREPLAYED = ' changed it, and cannot be replayed';

/** The file's known text is from before an edit that could not be worked out. */
export const missesAnEdit = ({ doubts }: FileState): boolean => doubts.some(({ why }) => why.endsWith(UNREPLAYED));

/** An edit whose result cannot be worked out. `text` is what the agent typed to make it. */
export function editBlindly(
  { files }: World,
  provenance: Provenance,
  target: string,
  editor: string,
  text?: string,
  sides?: Pick<Write, 'inserted' | 'replaced'>,
): void {
  const doubt = `${editor}${UNREPLAYED}`;
  if (files.tree.isFolder(target))
    return files.writeFolder(provenance, { target, how: 'edit', text }, `${editor} may have changed it`);
  const known = isPattern(target) ? files.matching(target) : [];
  const edit = { how: 'edit', text, ...sides, doubt } as const;
  for (const file of known) files.write(provenance, { target: file, byPattern: true, ...edit });
  if (!known.length) files.write(provenance, { target, ...edit });
}

interface Transfer {
  how: 'copy' | 'move';
  recursive?: boolean;
  /** The destination is known to be a folder. */
  intoFolder?: boolean;
  /** Only the source folder's contents go, as with `cp -r a/. b`. */
  contents?: boolean;
  doubt?: string;
  failed?: boolean;
}

function copyFile(
  { files }: World,
  provenance: Provenance,
  from: string,
  target: string,
  { how, doubt, failed }: Transfer,
): void {
  const outcome = failed || files.get(from)?.removed ? 'failed' : undefined;
  const read = files.read(provenance, from, outcome && 'unknown');
  const source = files.existing(from);
  const unknown =
    source?.content === undefined ? `it is a copy of ${from}, whose text is unknown` : source.doubts[0]?.why;
  const text = files.isForeign(from) ? undefined : source?.content;
  files.write(
    { ...provenance, inputs: [read] },
    {
      target: how === 'copy' ? files.behindLinks(target) : target,
      how,
      from,
      text,
      content: source?.content,
      doubt: doubt ?? unknown,
      outcome,
    },
  );
  if (how === 'move') files.remove(provenance, from, outcome, true);
}

const hasExtension = (file: string): boolean => nameOf(file).includes('.', 1);

/** Copies or moves a file, a folder or what a glob names. */
export function transfer(world: World, provenance: Provenance, from: string, to: string, options: Transfer): void {
  const { files, budget } = world;
  const { how, recursive, contents, failed } = options;
  const isRenaming = isPattern(from) && isPattern(nameOf(to));
  const isFolder = options.intoFolder === true || files.tree.isFolder(to);
  // One name, in a folder that is partly unknown, is one file where it goes to a file's name.
  if (isPattern(from) && !isPattern(nameOf(from)) && !isFolder && !recursive && hasExtension(to))
    return copyFile(world, provenance, from, to, options);
  const intoFolder = !isRenaming && (isFolder || isPattern(from));
  const target = intoFolder && !contents ? resolvePath(to, nameOf(from)) : to;
  if (target === from) return;
  if (isRenaming) {
    copyFile(world, provenance, from, target, { ...options, how: 'copy' });
    return how === 'move' ? removeAll(world, provenance, from, { failed, isMove: true }) : undefined;
  }
  const isWide =
    isPattern(from) || files.tree.isFolder(from) || (recursive && !files.existing(from) && !hasExtension(from));
  if (!isWide) {
    const mayBeFolder = !intoFolder && !files.existing(to) && !hasExtension(to) && hasExtension(from);
    return copyFile(world, provenance, from, target, {
      ...options,
      doubt: options.doubt ?? (mayBeFolder ? 'the destination may be a folder' : undefined),
    });
  }
  if (failed || (how === 'copy' && !recursive && !isPattern(from))) return;
  const known = files.matching(from);
  const [root, destination] = isPattern(from) ? [parentOf(from), to] : [from, target];
  // It may bring files that the record never showed.
  const inputs = [files.read(provenance, from, 'unknown')];
  files.writeFolder({ ...provenance, inputs }, { target: destination, how, from }, 'a copy may have replaced it');
  if (provenance.ran === 'no') return;
  if (files.states.size + known.length > BUDGET.files)
    budget.meetLimit(provenance.at, `it touches over ${BUDGET.files} files`);
  else {
    const depth = root === '/' ? 1 : root.split('/').length;
    for (const file of known)
      copyFile(world, provenance, file, `${destination}/${file.split('/').slice(depth).join('/')}`, options);
  }
  files.tree.addFolder(destination);
  if (how === 'move') removeAll(world, provenance, from, { recursive: true, isMove: true });
}

export function removeAll(
  { files }: World,
  provenance: Provenance,
  target: string,
  { recursive = false, failed = false, isMove = false },
): void {
  const outcome = failed ? 'failed' : undefined;
  const isFolder = files.tree.isFolder(target);
  if (isFolder && !recursive) return;
  const depth = target.split('/').length;
  const covered = isFolder || isPattern(target) ? files.matching(target) : [];
  files.remove(provenance, target, outcome, isMove);
  // A `?` also stands for a bracket, which may match less.
  const each = target.includes('?', 1) ? { ...provenance, ran: doubted(provenance.ran) } : provenance;
  for (const file of covered)
    if (file !== target && (recursive || file.split('/').length === depth)) files.remove(each, file, outcome, isMove);
  if (provenance.ran !== 'yes' || failed) return;
  if (isFolder) files.tree.forget(target);
  if (recursive) files.presence.absent(target, provenance.at);
}

export function link({ files }: World, provenance: Provenance, from: string, to: string): void {
  const target = files.tree.isFolder(to) ? resolvePath(to, nameOf(from)) : to;
  // `ln` refuses to put a file in its own place.
  if (target === from) return;
  const inputs = [files.read(provenance, from, 'unknown')];
  files.write({ ...provenance, inputs }, { target, how: 'link', from, doubt: `it is a link to ${from}` });
  files.doubt(provenance.at, from, `it can also be changed through the link ${target}`);
}
