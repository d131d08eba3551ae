/** Programs that print or describe files and change none. */
import path from 'node:path';
import { isPattern } from '../files/paths';
import { joinStreams, NOTHING, SILENT, type Result } from '../shell/state';
import { exactly, unknown, type Argument } from '../shell/words';
import { textOf, type Call, type Program } from './call';
import { names } from './options';
import { echo, printf } from './printing';

export function readAll(call: Call, operands: Argument[] = call.options.operands): undefined {
  for (const operand of operands) if (operand.text !== '-') call.read(operand);
}

const printing =
  (print: (args: string[]) => string | undefined) =>
  (call: Call): Result => {
    const [text, shape] = (['text', 'shape'] as const).map((key) => print(call.args.map((arg) => arg[key])));
    const known = call.args.every((arg) => arg.known && !arg.glob);
    return call.output(text === undefined ? undefined : { text, shape: shape ?? '*', known }, true);
  };

function cat(call: Call): Result {
  const { operands, count } = call.options;
  readAll(call);
  const parts = (operands.length ? operands : [exactly('-')]).map((name) => ({
    value: name.text === '-' ? call.stdin?.value : textOf(call.world, call.path(name)),
    sources: [],
  }));
  const { value } = joinStreams(parts);
  return count || !value ? call.output() : call.output(value, true);
}

/** The first operand is the pattern or the program, unless an option gave that. */
export const afterExpression =
  (...options: string[]) =>
  (call: Call): Argument[] =>
    call.options.operands.slice(call.options.has(...options) ? 0 : 1);

function grep(call: Call): undefined {
  const { options, run } = call;
  const operands = afterExpression('-e', '-f', '--regexp', '--files')(call);
  const isDeep = run.program === 'rg' || options.has('-r', '-R', '--recursive');
  if (options.has('-l', '-L', '-c', '-q', '--files')) run.role = 'looks';
  for (const name of operands.length || !isDeep || call.stdin ? operands : [exactly('.')])
    call.read(name, { isSure: !isDeep || /\.\w+$/.test(name.text) });
}

function list(call: Call, operands: Argument[], { deep, whole }: { deep: boolean; whole: boolean }): undefined {
  for (const name of operands.length ? operands : [exactly('.')]) {
    const { target, outcome, at } = call.read(name, { listing: true });
    if (outcome === 'failed' || outcome === 'never-ran') continue;
    const { presence } = call.world.files;
    presence.listed(target, at, { deep, whole: whole && !isPattern(target) });
    // The name may be a file's, or a glob's.
    presence.listed(path.posix.dirname(target), at, { deep: false, whole: false });
  }
}

/** Through a pipe, part of a listing may be lost. */
export function listFiles(call: Call, operands: Argument[], deep: boolean): undefined {
  const { at } = call.run;
  const isWhole =
    call.run.program === 'ls' &&
    !call.options.has('-d') &&
    at.action?.truncated !== true &&
    !/[|>]/.test(at.action?.command?.replace(/2>\S+|\|\|/g, '') ?? '|');
  list(call, operands, { deep, whole: isWhole && !deep && at.action?.output !== undefined });
}

export const VIEWERS: Program[] = [
  { names: 'echo', role: 'types', follow: printing(echo) },
  { names: 'printf', role: 'types', follow: printing(printf) },
  { names: 'cat', role: 'prints', follow: cat },
  { names: 'head tail', role: 'prints', takesValue: names('-n -c --lines --bytes'), follow: readAll },
  { names: 'less more tac bat batcat strings zcat', role: 'prints', takesValue: names('-n'), follow: readAll },
  { names: 'nl cut', role: 'prints', takesValue: names('-b -w -s -v -d -f -c'), follow: readAll },
  {
    names: 'grep egrep fgrep zgrep rg ag',
    role: 'prints',
    takesValue: names('-e -f -m -A -B -C -g -t --regexp --include --exclude --exclude-dir --glob --type --max-count'),
    follow: grep,
  },
  {
    names: 'xxd od hexdump base64',
    role: 'rewrites',
    takesValue: names('-l -s -c -g -A -t -j -N -n -w -e'),
    follow: readAll,
  },
  {
    names: 'rev paste column fold expand comm join',
    role: 'rewrites',
    takesValue: names('-d -s -w -t'),
    follow: readAll,
  },
  { names: 'tr', role: 'rewrites' },
  { names: 'diff', role: 'prints', takesValue: names('-U -x'), follow: readAll },
  {
    names: 'cmp wc md5sum sha1sum sha256sum sha512sum cksum file readelf objdump ldd nm',
    role: 'looks',
    takesValue: names('-j -M'),
    follow: readAll,
  },
  {
    names: 'ls ll dir',
    role: 'looks',
    takesValue: names('-I'),
    follow: (call) => listFiles(call, call.options.operands, call.options.has('-R')),
  },
  {
    names: 'tree du',
    role: 'looks',
    takesValue: names('-L -I -P -d'),
    follow: (call) => listFiles(call, call.options.operands, true),
  },
  {
    names: 'dirname',
    role: 'types',
    // A name that is not known may lie in any folder.
    follow: printing(([file = '']) => `${/^\*[^/]*$/.test(file) ? '*' : path.posix.dirname(file)}\n`),
  },
  {
    names: 'realpath readlink',
    role: 'looks',
    follow: (call) => {
      const [name] = call.options.operands;
      const resolves = name && (call.run.program === 'realpath' ? call.args.length === 1 : call.options.has('-f'));
      return call.output({ ...unknown(), shape: resolves ? call.path(name) : '*' });
    },
  },
  {
    names: 'basename',
    role: 'types',
    follow: printing(([file = '', suffix]) => `${path.posix.basename(file, suffix)}\n`),
  },
  {
    names: 'pwd',
    role: 'looks',
    follow: (call) => call.output({ ...exactly(`${call.run.cwd}\n`), known: call.run.cwd.startsWith('/') }, true),
  },
  {
    names: 'which command',
    role: 'looks',
    follow: (call) => call.output({ ...unknown(), shape: `/usr/bin/${call.args.at(-1)?.shape ?? '*'}` }),
  },
  {
    names: 'mktemp',
    role: 'looks',
    follow: (call) => call.output({ ...unknown(), shape: `/tmp/tmp.${call.run.order}` }, true),
  },
  { names: 'false', role: 'looks', follow: () => ({ stdout: NOTHING, succeeded: false }) },
  { names: 'true : sleep set clear wait', role: 'looks', follow: () => SILENT },
  {
    names: `cd pushd popd export local declare readonly unset shift read exit return break continue let trap alias test [ stat df whereis type
      whoami id uname date env printenv ps pgrep top hostname free nproc lscpu seq expr bc history man ss netstat lsof ip
      ifconfig getent groups jobs apt-cache dpkg-query nvidia-smi ulimit umask yes locate`,
    role: 'looks',
  },
];
