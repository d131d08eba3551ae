/** Reading and writing files, as Python code does it. */
import { editBlindly, put } from '../files/operations';
import { resolveShape } from '../files/paths';
import { inHome } from '../home';
import { wasRefused } from '../outcome';
import { recordFetch } from '../programs/urls';
import { provenanceOf, type PythonArguments, type Machine } from './machine';
import { computed, concatenated, MOST_SOURCES, shapeOf, UNKNOWN, type Handle, type Value } from './values';

export const fileNamed = (machine: Machine, name: Value | undefined): string =>
  name?.handle?.path ?? resolveShape(machine.cwd, inHome(shapeOf(name), machine.world.home));

export function fetchUrl(machine: Machine, url: Value | undefined, certainty?: 'guessed'): Value {
  const fetch = recordFetch(machine.world, provenanceOf(machine), shapeOf(url));
  if (fetch && certainty) fetch.certainty = certainty;
  if (fetch) machine.run.inputs.push(fetch);
  return { sources: fetch ? [fetch] : [], textOf: fetch?.target };
}

export function readFile(machine: Machine, name: Value | undefined): Value {
  if (name?.handle && name.sources.length) return { ...name, handle: undefined };
  if (name?.text === undefined) return computed(name);
  if (name.text.includes('://')) return fetchUrl(machine, name);
  const {
    world: { files },
    run,
  } = machine;
  const file = fileNamed(machine, name);
  for (const handle of machine.handles) if (handle.path === file) handle.close();
  const read = files.read(provenanceOf(machine), file, wasRefused(run.at, name.text) ? 'failed' : undefined);
  const content = files.existing(file)?.content;
  run.inputs.push(read);
  return { sources: [read], textOf: file, text: content, known: content !== undefined };
}

/** `isUnsure` is set where only some of the parts may have been written. */
export function writeFile(machine: Machine, file: string, parts: Value[], append: boolean, isUnsure = false): void {
  const { world, run } = machine;
  const whole = concatenated(parts);
  const isPlain = whole.sources.length < MOST_SOURCES && parts.every((part) => part.literal || part.textOf);
  // What is neither typed nor passed on was computed by the script, from anything that it has read.
  const provenance = provenanceOf(machine, isPlain ? whole.sources : [run, ...whole.sources]);
  const known = whole.known === true && !isUnsure;
  const source = world.files.existing(whole.textOf ?? '');
  const outcome = wasRefused(run.at, file, 'Permission') ? 'failed' : undefined;
  if (!append && whole.sources.some(({ kind, target }) => kind === 'read' && target === file)) {
    const [text, replaced] = (['inserted', 'replaced'] as const).map(
      (key) => parts.flatMap((part) => part[key] ?? []).join('\n') || undefined,
    );
    if (known)
      world.files.write(provenance, { target: file, how: 'edit', text, replaced, content: whole.text, outcome });
    else editBlindly(world, provenance, file, 'Python', text, { replaced });
  } else if (whole.textOf && known && !append) {
    world.files.write(provenance, {
      target: file,
      how: 'write',
      content: whole.text,
      doubt: source?.doubts[0]?.why,
      outcome,
    });
  } else put(world, provenance, file, whole.literal ? { text: whole.text, known } : {}, append, outcome);
}

export function openFile(machine: Machine, name: Value | undefined, mode: string, isText = true): Value {
  const path = fileNamed(machine, name);
  const { ran } = machine;
  const handle: Handle = {
    path,
    written: [],
    isUnsure: mode.includes('+') || !isText,
    close() {
      if (!machine.handles.delete(handle) || (mode.startsWith('r') && !handle.written.length)) return;
      writeFile({ ...machine, ran }, path, handle.written, mode.startsWith('a'), handle.isUnsure);
    },
  };
  const content: Value = mode.startsWith('r') ? readFile(machine, name) : { sources: [] };
  if (/[wax+]/.test(mode)) machine.handles.add(handle);

  return { ...content, handle, known: isText && content.known };
}

/** Writes to an open file, or wholly to one that is named. */
export function writeTo(machine: Machine, target: Value | undefined, value: Value): void {
  const handle = (target?.dotted === 'sys.stdout' ? machine.process.stdout : target)?.handle;
  if (machine.ran === 'no' && handle) return;
  if (handle) {
    handle.isUnsure ||= machine.ran === 'maybe';
    handle.written.push(value);
    machine.process.handleWrites++;
  } else if (target?.dotted?.startsWith('sys.std'))
    for (const source of value.textOf ? value.sources : []) machine.printed.add(source);
  else if (target?.text !== undefined) writeFile(machine, fileNamed(machine, target), [value], false);
}

/** These take a name and leave its file alone. */
const ONLY_LOOKS =
  /^(?:os\.(?:path\.|stat|listdir|chmod|access)|re\.|json\.|sys\.|argparse\.|logging\.)|^(?:append|extend|add|insert|index|(?:start|end)swith|info|debug|warning|error|len|\w*Error)$/;

/** Code that is not followed may write to a file that it is given open, and do anything with a name that it is given. */
export function handOver(machine: Machine, callee: string, { positional, named }: PythonArguments): void {
  for (const value of [...positional, ...named.values()]) {
    if (value.handle && !value.sources.length && machine.handles.has(value.handle)) writeTo(machine, value, UNKNOWN);
    if (machine.ran === 'no' || !(value.text ?? value.items) || ONLY_LOOKS.test(callee)) continue;
    for (const { text, textOf } of value.items?.slice(0, 20) ?? [value])
      if (text && textOf === undefined) machine.process.unfollowed.add(text);
  }
}
