/** What calls into Python's library, and into the usual packages, do. A new call is one entry. */

import path from 'node:path';
import { quoteWord } from '../../base/text/quote';
import { resolveShape } from '../files/paths';
import { FILE_CALLS } from './fileCalls';
import { fetchUrl, fileNamed, handOver, openFile, readFile, writeTo } from './io';
import type { PythonArguments, Builtin, Machine } from './machine';
import { SEQUENCE_CALLS } from './sequences';
import { computed, concatenated, listOf, shapeOf, text, UNKNOWN, type Value } from './values';

export const asPath = (value: Value, shape: string): Value => ({
  ...value,
  text: shape,
  isPath: true,
  handle: undefined,
  textOf: undefined,
});

export function joinPath(parts: Value[]): Value {
  const joined = concatenated(
    parts.slice(
      Math.max(
        0,
        parts.findLastIndex((part) => part.text?.startsWith('/')),
      ),
    ),
    '/',
  );
  return asPath(joined, shapeOf(joined));
}

/** Data that is spelled out stays typed when it is saved; its exact text is the library's affair. */
const serialised = (value: Value | undefined): Value =>
  value?.literal ? { sources: [], literal: true, text: shapeOf(value), known: false } : computed(value);

const subprocess: Builtin = (machine, { positional, named }) => {
  const command = positional[0] ?? named.get('args');
  const word = (item: Value): string =>
    item.dotted === 'sys.executable'
      ? 'python'
      : item.known
        ? quoteWord(shapeOf(item))
        : shapeOf(item)
            .split('*')
            .map((part) => part && quoteWord(part))
            .join('"$unknown"');
  const line =
    command?.items?.map(word).join(' ') ??
    (command?.known ? command.text : command?.text?.replaceAll('*', '${unknown}'));
  if (line === undefined || (!command?.items && !command?.known)) machine.process.unfollowed.add(machine.code);
  if (line === undefined) return UNKNOWN;
  const input = named.get('input');
  const sources = machine.shell(
    input?.known ? `printf %s ${quoteWord(shapeOf(input))} | ${line}` : line,
    machine.ran,
    named.has('cwd') ? fileNamed(machine, named.get('cwd')) : machine.cwd,
  );
  if (named.get('stdout')?.handle) writeTo(machine, named.get('stdout'), { sources });
  else if (!named.size || (named.size === 1 && named.has('shell')))
    for (const source of sources) machine.printed.add(source);
  return { sources, textOf: '' };
};

const print: Builtin = (machine, { positional, named }) => {
  const line = concatenated([concatenated(positional, named.get('sep')?.text ?? ' '), named.get('end') ?? text('\n')]);
  writeTo(machine, named.get('file') ?? { sources: [], dotted: 'sys.stdout' }, {
    ...line,
    textOf: positional.find(({ textOf }) => textOf !== undefined)?.textOf,
  });
};

const addArgument: Builtin = ({ argv, process }, { positional, named }) => {
  const spellings = positional.map(shapeOf);
  const name = spellings.find((spelling) => spelling.startsWith('--')) ?? spellings[0] ?? '';
  const at = argv.findIndex(({ text = '' }) => spellings.includes(text));
  const value = at === -1 ? named.get('default') : argv[at + 1];
  if (value && name.startsWith('-'))
    process.options.set(name.replace(/^-+/, '').replaceAll('-', '_'), { ...value, known: false, literal: false });
};

const onText =
  (change: (shape: string, machine: Machine) => string): Builtin =>
  (machine, { positional: [name = UNKNOWN] }) =>
    asPath(name, change(shapeOf(name), machine));

const TABLE: [string, Builtin][] = [
  ['print', print],
  ['str os.fspath sorted list tuple', (_, { positional: [value = UNKNOWN] }) => value],
  [
    'pathlib.Path pathlib.PurePath os.path.join',
    (_, { positional }) => joinPath(positional.length ? positional : [text('.')]),
  ],
  ['os.getcwd pathlib.Path.cwd', ({ cwd }) => asPath(text(cwd), cwd)],
  ['pathlib.Path.home', () => asPath(UNKNOWN, '~')],
  ['os.path.dirname', onText((shape) => path.posix.dirname(shape))],
  [
    'os.path.splitext',
    (_, { positional: [name = UNKNOWN] }) => {
      const extension = path.posix.extname(shapeOf(name));
      return listOf([
        asPath(name, shapeOf(name).slice(0, -extension.length || undefined)),
        { ...name, text: extension },
      ]);
    },
  ],
  ['__import__ importlib.import_module', (_, { positional: [name] }) => ({ sources: [], dotted: name?.text })],
  ['argparse.ArgumentParser', () => ({ sources: [], dotted: 'argparse.parser' })],
  ['argparse.parser.add_argument', addArgument],
  ['argparse.parser.parse_args', ({ process }) => ({ sources: [], fields: process.options })],
  ['os.path.basename', onText((shape) => path.posix.basename(shape))],
  ['os.path.abspath os.path.realpath os.path.expanduser', onText((shape, { cwd }) => resolveShape(cwd, shape))],
  ['os.environ.get os.getenv', (_, { positional: [, fallback = UNKNOWN] }) => ({ ...fallback, known: false })],
  ['os.chdir', (machine, { positional: [folder] }) => void (machine.cwd = fileNamed(machine, folder))],
  [
    'os.makedirs os.mkdir',
    (machine, { positional: [folder] }) => machine.world.files.tree.addFolder(fileNamed(machine, folder)),
  ],
  [
    'glob.glob glob.iglob',
    (machine, { positional: [pattern] }) => ({
      sources: [],
      items: [asPath(UNKNOWN, path.posix.resolve(machine.cwd, shapeOf(pattern)))],
    }),
  ],
  [
    'tempfile.mkdtemp tempfile.mktemp tempfile.TemporaryDirectory tempfile.gettempdir',
    ({ run }) => asPath(UNKNOWN, `/tmp/tmp.${run.order}`),
  ],
  [
    'tempfile.NamedTemporaryFile',
    (machine) => openFile(machine, asPath(UNKNOWN, `/tmp/tmp.${machine.run.order}.file`), 'w'),
  ],
  [
    'os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput',
    subprocess,
  ],
  [
    'json.dump yaml.dump yaml.safe_dump pickle.dump joblib.dump toml.dump torch.save',
    (machine, { positional: [value, target] }) =>
      target ? writeTo(machine, target, serialised(value)) : serialised(value),
  ],
  ['json.dumps', (_, { positional: [value] }) => serialised(value)],
  [
    'numpy.save numpy.savetxt numpy.savez cv2.imwrite imageio.imwrite scipy.io.savemat',
    (machine, { positional: [target, value] }) => writeTo(machine, target, serialised(value)),
  ],
  ['csv.writer csv.DictWriter', (_, { positional: [target = UNKNOWN] }) => target],
  ['pandas.DataFrame numpy.array', (_, { positional: [value] }) => (value?.literal ? value : computed(value))],
  ['urllib.request.Request', (_, { positional: [url = UNKNOWN] }) => url],
  [
    'urllib.request.urlopen requests.get requests.post requests.head httpx.get httpx.post',
    (machine, { positional, named }) => fetchUrl(machine, positional[0] ?? named.get('url')),
  ],
  [
    'urllib.request.urlretrieve',
    (machine, { positional: [url, name] }) => writeTo(machine, name, fetchUrl(machine, url)),
  ],
  [
    'huggingface_hub.hf_hub_download huggingface_hub.snapshot_download datasets.load_dataset',
    // They may find it in a local cache.
    (machine, { positional, named }) =>
      fetchUrl(machine, text(`huggingface.co/${shapeOf(positional[0] ?? named.get('repo_id'))}`), 'guessed'),
  ],
  ['sys.exit exit quit os._exit', (machine) => void (machine.stopped = machine.ran)],
];

const BY_NAME = new Map(
  [...TABLE, ...FILE_CALLS, ...SEQUENCE_CALLS].flatMap(([names, follow]) =>
    names.split(' ').map((name) => [name, follow] as const),
  ),
);

/** `pandas.read_csv`, `numpy.loadtxt`, `Image.open` and their like. */
const LOADS = /\.(?:read_\w+|load\w*|genfromtxt|fromfile|imread|open|parse|from_xml_path)$/;

export function callLibrary(machine: Machine, dotted: string, args: PythonArguments): Value {
  const follow = BY_NAME.get(dotted);
  if (follow) return follow(machine, args) ?? UNKNOWN;
  if (
    dotted.endsWith('.from_pretrained') &&
    /^\w[\w.-]*(?:\/[\w.-]+)?$/.test(args.positional[0]?.text ?? '') &&
    !machine.world.files.tree.isFolder(fileNamed(machine, args.positional[0]))
  )
    return callLibrary(machine, 'huggingface_hub.snapshot_download', args);
  const starred = machine.variables.get('*')?.dotted;
  if (starred && BY_NAME.has(`${starred}.${dotted}`)) return callLibrary(machine, `${starred}.${dotted}`, args);
  const [first] = args.positional;
  const namesFile = first?.handle !== undefined || /^[^\n]{1,300}\.\w{1,8}$/.test(first?.text ?? '');
  if (namesFile && LOADS.test(dotted)) return computed(readFile(machine, first));
  if (namesFile && dotted.endsWith('.savefig')) writeTo(machine, first, UNKNOWN);
  handOver(machine, dotted, args);
  const result = computed(...args.positional, ...args.named.values());
  // `re.sub(pattern, replacement, text)` edits a text as `replace` does, though it is not replayed.
  return /^re\.subn?$/.test(dotted)
    ? { ...result, textOf: args.positional[2]?.textOf, inserted: args.positional[1]?.text }
    : result;
}
