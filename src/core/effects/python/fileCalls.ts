/** The calls in Python's library that open, copy and remove files. */
import type { FileChange } from '../../records/trajectory/model';
import { applyChange } from '../files/edits';
import { editBlindly, link, removeAll, transfer } from '../files/operations';
import { doubted } from '../model';
import { fileNamed, openFile, readFile, writeFile, writeTo } from './io';
import { provenanceOf, type Builtin } from './machine';
import { computed, listOf, shapeOf, UNKNOWN, type Value } from './values';

const opening =
  (isText: boolean): Builtin =>
  (machine, { positional: [name, mode], named }) =>
    openFile(
      machine,
      name ?? named.get('file') ?? named.get('name'),
      (mode ?? named.get('mode'))?.text?.slice(0, 3).replace(/[:|].*/, '') ?? 'r',
      isText,
    );

const copying =
  (how: 'copy' | 'move', contents = false): Builtin =>
  (machine, { positional, named }) => {
    const [from = '', to = ''] = ['src', 'dst'].map((key, index) =>
      fileNamed(machine, positional[index] ?? named.get(key)),
    );
    transfer(machine.world, provenanceOf(machine), from, to, { how, recursive: contents, contents });
  };

const removing =
  (recursive: boolean): Builtin =>
  (machine, { positional: [name], named }) =>
    removeAll(machine.world, provenanceOf(machine), fileNamed(machine, name ?? named.get('path')), { recursive });

/** A log stays open, and is written to until the process ends. */
const logTo: Builtin = (machine, { positional, named }) => {
  const name = positional[0] ?? named.get('filename');
  const mode = positional[1] ?? named.get('mode') ?? named.get('filemode');
  if (name) writeTo(machine, openFile(machine, name, mode?.text === 'w' ? 'w' : 'a'), UNKNOWN);
};

const connect: Builtin = (machine, { positional: [name] }) => {
  if (shapeOf(name) === ':memory:') return UNKNOWN;
  const changes =
    /["']\s{0,40}(?:(?:create|drop|alter) table|insert (?:or \w+ )?into|update \w+ set|delete from)\b/i.test(
      machine.code,
    );
  if (!changes) return computed(readFile(machine, name));
  const file = fileNamed(machine, name);
  const maybe = { ...machine, ran: doubted(machine.ran) };
  return writeFile(maybe, file, [UNKNOWN], true);
};

/** OpenHands gives its Python these. They print a refusal, and raise nothing. */
const skill =
  (change: (path: string, text: (index: number, key: string) => string) => FileChange): Builtin =>
  (machine, { positional, named }) => {
    const path = fileNamed(machine, positional[0] ?? named.get('file_name') ?? named.get('filename'));
    const isRefused = /^(?:\[No exact match|\[Your proposed edit|ERROR:)/m.test(machine.run.at.output);
    const given = [...positional.slice(1), ...named.values()];
    const made = given.every((value) => value.known || value.literal)
      ? change(path, (index, key) => shapeOf(positional[index] ?? named.get(key)))
      : ({ type: 'unknown', path } as const);
    applyChange(machine.world, provenanceOf(machine), machine.cwd, made, isRefused ? 'failed' : undefined);
  };

const anyFile: Value = { sources: [], text: '*', known: false };

export const FILE_CALLS: [string, Builtin][] = [
  ['open io.open codecs.open', opening(true)],
  ['gzip.open bz2.open lzma.open tarfile.open zipfile.ZipFile h5py.File wave.open', opening(false)],
  // Its flags are not worked out, so the whole script is asked whether it opens anything for writing.
  [
    'os.open',
    (machine, { positional: [name] }) =>
      openFile(machine, name, /O_(?:WRONLY|RDWR)/.test(machine.code) ? 'w' : 'r', false),
  ],
  ['os.write', (machine, { positional: [target, value = UNKNOWN] }) => writeTo(machine, target, value)],
  ['os.fdopen', (_, { positional: [descriptor] }) => descriptor],
  ['os.truncate', (machine, { positional: [name] }) => writeTo(machine, name, UNKNOWN)],
  [
    'os.walk',
    (_, { positional: [folder = UNKNOWN] }) =>
      listOf([listOf([{ ...folder, known: false }, UNKNOWN, listOf([anyFile])])]),
  ],
  [
    'fileinput.input fileinput.FileInput',
    (machine, { positional: [name], named }) =>
      named.has('inplace')
        ? editBlindly(machine.world, provenanceOf(machine), fileNamed(machine, name), 'Python')
        : readFile(machine, name),
  ],
  ['logging.basicConfig logging.FileHandler', logTo],
  ['open_file', (machine, { positional: [name], named }) => readFile(machine, name ?? named.get('path'))],
  ['create_file', skill((path) => ({ type: 'write', path, content: '' }))],
  ['append_file', skill((path, text) => ({ type: 'insert', path, content: text(1, 'content') }))],
  [
    'insert_content_at_line',
    skill((path, text) => ({
      type: 'insert',
      path,
      line: Number(text(1, 'line_number')) - 1,
      content: text(2, 'content'),
    })),
  ],
  [
    'edit_file_by_replace',
    skill((path, text) => ({
      type: 'replace',
      path,
      before: text(1, 'to_replace'),
      after: text(2, 'new_content'),
      everywhere: false,
    })),
  ],
  ['sqlite3.connect', connect],
  ['shutil.copy shutil.copy2 shutil.copyfile', copying('copy')],
  ['shutil.copytree', copying('copy', true)],
  ['shutil.move os.rename os.replace', copying('move')],
  ['shutil.copyfileobj', (machine, { positional: [from = UNKNOWN, to] }) => writeTo(machine, to, from)],
  ['os.remove os.unlink', removing(false)],
  ['shutil.rmtree', removing(true)],
  [
    'os.symlink os.link',
    (machine, { positional: [from, to] }) =>
      link(machine.world, provenanceOf(machine), fileNamed(machine, from), fileNamed(machine, to)),
  ],
];
