/** Programs that make, copy and remove files. */
import { link, put, removeAll, transfer } from '../files/operations';
import { parentOf } from '../files/paths';
import { SILENT, type Result } from '../shell/state';
import { exactly, pathOf, type Argument } from '../shell/words';
import type { Call, Program } from './call';
import { names } from './options';

const done = (call: Call, operands: Argument[] = call.options.operands): Result => ({
  ...SILENT,
  succeeded: !operands.some((name) => call.refused(name)),
});

function tee(call: Call): Result {
  const { operands } = call.options;
  for (const name of operands)
    put(
      call.world,
      call.provenance,
      call.path(name),
      call.stdin?.value ?? {},
      call.options.has('-a', '--append'),
      call.refused(name) ? 'failed' : undefined,
    );
  return call.output(call.stdin?.value, done(call).succeeded);
}

function copy(call: Call): Result {
  const {
    options,
    run: { program },
  } = call;
  if (program === 'install' && options.has('-d')) return makeFolders(call);
  const folder = options.value('-t', '--target-directory');
  const [sources, destination] = folder
    ? [options.operands, folder]
    : [options.operands.slice(0, -1), options.operands.at(-1)];
  if (!destination) return call.output();
  for (const source of sources) {
    transfer(call.world, call.provenance, call.path(source), call.path(destination), {
      how: program === 'mv' ? 'move' : 'copy',
      recursive: options.has('-r', '-R', '-a', '--recursive'),
      intoFolder: folder !== undefined || sources.length > 1 || /\/\.?$/.test(destination.text),
      contents: source.text.endsWith(program === 'rsync' ? '/' : '/.'),
      doubt: options.has('-n', '-u', '-i', '--no-clobber') ? `${program} may have kept the earlier file` : undefined,
      failed: call.refused(source) || call.refused(destination),
    });
  }
  return done(call, [destination, ...sources]);
}

function remove(call: Call): Result {
  const recursive = call.options.has('-r', '-R', '--recursive');
  for (const name of call.options.operands)
    removeAll(call.world, call.provenance, call.path(name), { recursive, failed: call.refused(name) });
  return done(call);
}

function makeFolders(call: Call): Result {
  if (call.run.ran !== 'no') for (const name of call.options.operands) call.world.files.tree.addFolder(call.path(name));
  return done(call);
}

function touch(call: Call): Result {
  const { files } = call.world;
  for (const name of call.options.operands) {
    const file = call.path(name);
    const isThere =
      files.existing(file) ??
      (files.tree.isFolder(file) || files.presence.firstListed(file, call.run.at) !== undefined);
    if (!isThere) put(call.world, call.provenance, file, exactly(''), true, call.refused(name) ? 'failed' : undefined);
  }
  return done(call);
}

function makeLink(call: Call): Result {
  const [source, name] = call.options.operands;
  if (!source) return SILENT;
  const to = name ? call.path(name) : call.run.cwd;
  if (name?.text.endsWith('/')) call.world.files.tree.addFolder(to);
  // A symbolic link's text is relative to the folder that the link is in.
  const isRelative = call.options.has('-s', '--symbolic') && !call.options.has('-r');
  const base = !isRelative ? call.run.cwd : !name || call.world.files.tree.isFolder(to) ? to : parentOf(to);
  link(call.world, call.provenance, pathOf(base, source), to);
  return SILENT;
}

function dd(call: Call): Result {
  const named = (key: string): Argument | undefined => {
    const arg = call.args.find(({ text }) => text.startsWith(key));
    return arg && { ...arg, shape: arg.shape.slice(key.length) };
  };
  const [input, output] = [named('if='), named('of=')];
  if (input) call.read(input);
  if (output)
    put(
      call.world,
      call.provenance,
      call.path(output),
      {},
      call.run.args.some((arg) => arg.includes('notrunc')),
    );
  return output ? { ...SILENT, succeeded: undefined } : call.output();
}

function truncate(call: Call): Result {
  const isEmptied = call.options.value('-s', '--size')?.text === '0';
  for (const name of call.options.operands)
    put(call.world, call.provenance, call.path(name), isEmptied ? exactly('') : {}, !isEmptied);
  return done(call);
}

export const FILE_COMMANDS: Program[] = [
  { names: 'tee', role: 'prints', follow: tee },
  {
    names: 'cp mv install',
    role: 'files',
    takesValue: names('-t -m -o -g -S --target-directory --mode'),
    follow: copy,
  },
  { names: 'rsync', role: 'files', takesValue: names('-e --exclude --include'), follow: copy },
  { names: 'rm unlink shred', role: 'files', follow: remove },
  { names: 'mkdir', role: 'files', takesValue: names('-m'), follow: makeFolders },
  { names: 'touch', role: 'files', takesValue: names('-d -t -r'), follow: touch },
  { names: 'ln', role: 'files', follow: makeLink },
  { names: 'dd', role: 'prints', follow: dd },
  { names: 'truncate', role: 'files', takesValue: names('-s --size'), follow: truncate },
  { names: 'chmod chown chgrp rmdir setfacl sync', role: 'files', follow: () => SILENT },
];
