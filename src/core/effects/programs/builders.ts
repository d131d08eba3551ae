/** Compilers, archivers, test runners and servers. */
import { put, removeAll } from '../files/operations';
import { resolvePath } from '../files/paths';
import { exactly, type Argument } from '../shell/words';
import type { Call, Program } from './call';
import { names } from './options';
import { readAll } from './viewers';

function produce(call: Call, inputs: Argument[], outputs: Argument[]): undefined {
  readAll(call, inputs);
  for (const name of outputs) put(call.world, call.provenance, call.path(name), {}, false);
}

const sourcesOf = ({ options }: Call): Argument[] => options.operands.filter(({ text }) => /\.\w{1,5}$/.test(text));

function unpack(call: Call, archive: Argument | undefined, folder: Argument | undefined): undefined {
  if (archive) readAll(call, [archive]);
  const target = resolvePath(call.run.cwd, folder?.shape ?? '.');
  call.world.files.writeFolder(
    call.provenance,
    { target, how: 'unpack' },
    `${call.run.program} may have unpacked over it`,
  );
}

function tar(call: Call): undefined {
  const { options, args } = call;
  // The old spelling has no dash: `tar xzf FILE`.
  const bundle = /^[a-zA-Z]+$/.test(args[0]?.text ?? '') ? (args[0]?.text ?? '') : '';
  const archive = options.value('-f', '--file') ?? (bundle.includes('f') ? args[1] : undefined);
  if (options.has('-x', '--extract') || bundle.includes('x')) unpack(call, archive, options.value('-C', '--directory'));
  else if (archive && (options.has('-c', '--create') || bundle.includes('c')))
    produce(call, options.operands.slice(bundle ? 2 : 0), [archive]);
  else if (archive) readAll(call, [archive]);
}

function compress(call: Call): undefined {
  const { options, run } = call;
  const isUndone = options.has('-d') || /un/.test(run.program);
  const renamed = ({ shape }: Argument): Argument =>
    exactly(
      isUndone
        ? shape.replace(/\.\w+$/, '')
        : `${shape}.${run.program === 'xz' ? 'xz' : run.program === 'gzip' ? 'gz' : 'bz2'}`,
    );
  const replaced = options.has('-c', '-l', '-t', '--stdout') ? [] : options.operands;
  produce(call, options.operands, replaced.map(renamed));
  for (const name of options.has('-k', '--keep') ? [] : replaced)
    removeAll(call.world, call.provenance, call.path(name), { failed: call.refused(name) });
}

function make(call: Call): undefined {
  if (call.options.operands.some(({ text }) => /^(?:test|check)$/.test(text))) call.run.role = 'tests';
  // It could not read its rules, so it ran none.
  if (/^\S{1,200}:\d+: \*\*\* .{1,200}Stop\.$/m.test(call.run.at.output.slice(0, 2000))) return;
  const { files } = call.world;
  const folder = resolvePath(call.run.cwd, call.options.value('-C')?.shape ?? '.');
  const makefile = resolvePath(folder, call.options.value('-f')?.shape ?? 'Makefile');
  const recipes = files.isForeign(makefile) ? '' : (files.existing(makefile)?.content ?? '');
  if (recipes) call.read(exactly(makefile));
  call.doesNotFollow(recipes);
  files.presence.mayMakeFiles(call.run, recipes);
}

function service(call: Call): undefined {
  if (!call.run.args.some((arg) => /^(?:re)?start$/.test(arg)))
    call.run.role = call.run.args.includes('status') ? 'looks' : 'program';
}

function server(call: Call): undefined {
  if (call.options.has('-t', '-T', '-v', '-V', '--version')) call.run.role = 'looks';
  else if (call.options.has('-s')) call.run.role = 'program';
}

export const BUILDERS: Program[] = [
  {
    names: 'gcc g++ cc c++ clang clang++ nvcc gfortran rustc ghc ocamlopt javac as ld coqc lean pdflatex tsc',
    role: 'builds',
    wholeWords: true,
    takesValue: names('-o -x -I -L -include -isystem'),
    follow: (call) => produce(call, sourcesOf(call), call.options.all('-o')),
  },
  {
    names: 'make cmake ninja mvn gradle lake dune configure protoc',
    role: 'builds',
    takesValue: names('-C -f -j'),
    follow: make,
  },
  {
    names: 'openssl',
    role: 'program',
    wholeWords: true,
    takesValue: names('-in -key -out -keyout -CA -CAkey'),
    follow: (call) => produce(call, call.options.all('-in', '-key', '-CA'), call.options.all('-out', '-keyout')),
  },
  {
    names: 'gpg',
    role: 'rewrites',
    takesValue: names('-o --output --passphrase'),
    follow: (call) => produce(call, call.options.operands, call.options.all('-o', '--output')),
  },
  { names: 'tar', role: 'files', takesValue: names('-f -C --file --directory --exclude'), follow: tar },
  {
    names: 'unzip',
    role: 'files',
    takesValue: names('-d -P'),
    follow: (call) => {
      const [archive] = call.options.operands;
      if (call.options.has('-p')) call.run.role = 'prints';
      return call.options.has('-l', '-p', '-t')
        ? readAll(call, archive ? [archive] : [])
        : unpack(call, archive, call.options.value('-d'));
    },
  },
  {
    names: 'zip',
    role: 'files',
    follow: (call) => produce(call, call.options.operands.slice(1), call.options.operands.slice(0, 1)),
  },
  { names: 'gzip gunzip bzip2 bunzip2 xz unxz', role: 'rewrites', follow: compress },
  { names: 'pytest py.test unittest jest vitest mocha ava ctest tox nose2 rspec phpunit bats', role: 'tests' },
  { names: 'shellcheck mypy flake8 pylint py_compile', role: 'looks' },
  {
    names: 'service systemctl supervisorctl postfix mailman apachectl apache2ctl pg_ctl pg_ctlcluster',
    role: 'starts',
    follow: service,
  },
  {
    names: 'nginx sshd httpd redis-server mysqld uvicorn gunicorn http.server supervisord cron dockerd',
    role: 'starts',
    wholeWords: true,
    follow: server,
  },
  {
    names:
      'kill pkill killall fuser useradd adduser usermod groupadd chpasswd passwd ldconfig update-alternatives hash disown',
    role: 'files',
  },
];
