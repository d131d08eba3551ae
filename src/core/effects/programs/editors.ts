/** Programs that rewrite text, in a stream or in place. */
import { editBlindly, put } from '../files/operations';
import { resolvePath } from '../files/paths';

import type { Result } from '../shell/state';
import { exactly, type Argument } from '../shell/words';
import type { Call, Program } from './call';
import { editInPlace } from './inPlace';
import { names } from './options';
import { sed } from './sed';
import { afterExpression, readAll } from './viewers';

const CHANGES_DATABASE =
  /\b(?:(?:create|drop|alter) table|(?:insert|replace) (?:or \w+ )?into|update \w+ set|delete from)\b|^\.import /im;

function awk(call: Call): Result | undefined {
  const operands = afterExpression('-f')(call).filter(({ text }) => !/^\w+=/.test(text));
  if (call.options.value('-i')?.text === 'inplace') return editInPlace(call, operands, 'awk -i');
  readAll(call, [...call.options.all('-f'), ...operands]);
  for (const [, append, file = ''] of (call.options.operands[0]?.text ?? '').matchAll(
    /\bprint[^\n;}]{0,200}?>(>?) ?"([^"\n]{1,300})"/g,
  ))
    put(call.world, call.provenance, resolvePath(call.run.cwd, file), {}, append === '>');
  return undefined;
}

function jq(call: Call): undefined {
  const { args, options } = call;
  const bound = new Set(
    args.flatMap(({ text }, index) =>
      /^--(?:arg|argjson|slurpfile|rawfile)$/.test(text) ? args.slice(index + 1, index + 3) : [],
    ),
  );
  const [, ...operands] = options.operands.filter((operand) => !bound.has(operand));
  if (options.has('-n', '--null-input') && !operands.length) call.run.role = 'types';
  readAll(call, operands);
}

/** Statements that are given as arguments or on standard input. */
function sqlite(call: Call): undefined {
  const [database, ...statements] = call.options.operands;
  const sql = [...statements, call.stdin?.value].map((part) => part?.text ?? '').join('\n');
  if (!database || database.text === ':memory:') return;
  const isNew = /\bcreate table\b/i.test(sql) && !call.world.files.existing(call.path(database));
  if (isNew) put(call.world, call.provenance, call.path(database), {}, true);
  else if (CHANGES_DATABASE.test(sql)) editBlindly(call.world, call.provenance, call.path(database), 'sqlite3', sql);
  else call.read(database);
}

function sort(call: Call): undefined {
  const output = call.options.value('-o', '--output');
  readAll(call);
  if (output) put(call.world, call.provenance, call.path(output), {}, false);
}

/** `PROGRAM [INPUT [OUTPUT]]` */
function filter(call: Call): undefined {
  const [input, output] = call.options.operands;
  readAll(call, input ? [input] : []);
  if (output) put(call.world, call.provenance, call.path(output), {}, false);
}

function split(call: Call): undefined {
  const [input, prefix = exactly('x')] = call.options.operands;
  readAll(call, input ? [input] : []);
  put(call.world, call.provenance, `${call.path(prefix)}*`, {}, false);
}

/** Applies a diff from a file or from standard input. */
export function applyPatch(call: Call, patches: Argument[], folder: string, editor: string): Result {
  const { files } = call.world;
  readAll(call, patches);
  const texts = patches.map((name) => files.existing(call.path(name))?.content ?? '');
  const text = [call.stdin?.value?.text ?? '', ...texts, ...(editor === 'apply_patch' ? call.run.args : [])].join('\n');
  const headers = text.matchAll(/^(?:\+\+\+ (?:b\/)?|\*\*\* (?:Add|Update|Delete) File: )(\S+)/gm);
  const targets = [...new Set(Array.from(headers, ([, file = '']) => resolvePath(folder, file)))];
  const added = text.replace(/^(?!\+(?!\+\+ )).*\n?/gm, '').replace(/^\+/gm, '');
  const isTyped = patches.every((name) => !files.isForeign(call.path(name)));
  files.tree.addFolder(folder);
  for (const target of targets.length ? targets : [folder])
    editBlindly(call.world, call.provenance, target, editor, isTyped ? added : undefined);
  return call.output();
}

function patch(call: Call): Result {
  const { options, run } = call;
  if (options.has('--dry-run')) return call.output();
  const [original, file] = options.operands;
  const patches = [...options.all('-i'), ...(file ? [file] : [])];
  if (!original) return applyPatch(call, patches, resolvePath(run.cwd, options.value('-d')?.shape ?? '.'), 'patch');
  readAll(call, patches);
  editBlindly(call.world, call.provenance, call.path(original), 'patch', call.stdin?.value?.text);
  return call.output();
}

/** A formatter changes layout, which is no deed worth telling; but the text is no longer exact. */
export function format(call: Call, operands: Argument[] = call.options.operands): undefined {
  const { files } = call.world;
  const { at, program, cwd, ran } = call.run;
  if (ran === 'no' || call.options.has('--check', '--diff', '--version')) return;
  const why = `${program} may have reformatted it`;
  const named = operands.flatMap((name) => files.matching(call.path(name)));
  for (const file of named) files.doubt(at, file, why);
  if (!named.length) files.doubtFolder(at, cwd, why);
}

export const EDITORS: Program[] = [
  { names: 'sed gsed', role: 'rewrites', takesValue: names('-e -f --expression'), follow: sed },
  { names: 'awk gawk mawk', role: 'rewrites', takesValue: names('-F -v -f -i'), follow: awk },
  { names: 'jq yq', role: 'rewrites', takesValue: names('--indent'), follow: jq },
  {
    names: 'sqlite3',
    role: 'program',
    wholeWords: true,
    takesValue: names('-cmd -separator -init -nullvalue'),
    follow: sqlite,
  },
  { names: 'sort shuf', role: 'rewrites', takesValue: names('-k -t -o -S --output'), follow: sort },
  { names: 'uniq json.tool', role: 'rewrites', takesValue: names('-f -s -w --indent'), follow: filter },
  { names: 'split', role: 'rewrites', takesValue: names('-a -b -l -n -C'), follow: split },
  { names: 'patch', role: 'files', takesValue: names('-p -i -d -o -F'), follow: patch },
  { names: 'apply_patch', role: 'files', follow: (call) => applyPatch(call, [], call.run.cwd, 'apply_patch') },
  {
    names: 'vi vim nvim nano ed ex emacs dos2unix unix2dos sponge',
    role: 'program',
    takesValue: names('-c -S -u -i --cmd'),
    follow: (call) =>
      editInPlace(
        call,
        call.options.operands.filter(({ text }) => !text.startsWith('+')),
        call.run.program,
      ),
  },
  {
    names: 'black ruff isort autopep8 yapf prettier eslint biome gofmt rustfmt clang-format',
    role: 'builds',
    follow: (call) => format(call),
  },
];
