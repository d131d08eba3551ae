/** How kernel code can be quick on the clock without doing the work. */
import { escapeRegExp } from '../../base/text/format';
import { entryPointsOf, type EntryPoint, type IdleReturn } from './entryPoints';
import { isKernelCode } from './hollowKernels';
import { finding, type Hollowness, type Test } from './hollowTest';

const ALLOCATES = /\.(?:new_)?(?:empty|zeros|ones|full)(?:_like)?\(/;
/** Small sizes and empty inputs do have answers that need no work. */
const IS_LARGE = /(?:>=?|==) ?\(?(?:[1-9]\d|\d ?(?:<<|\*\*))/;

function idleness(
  { parameters, text }: EntryPoint,
  { at, value, before, conditions }: IdleReturn,
): Hollowness | undefined {
  const name = /^\(?(\w+)/.exec(value)?.[1] ?? '';
  const assignment = before.findLast((statement) => new RegExp(`^(?:\\w+, )*${name}\\b[\\w, ]{0,60}=`).test(statement));
  if (ALLOCATES.test(value) || ALLOCATES.test(assignment ?? '')) {
    if (conditions.some((condition) => IS_LARGE.test(condition)))
      return { at, why: 'returns a result that it never computed, for inputs of some size', isCertain: true };
    const isOnlyWay = !conditions.length && !/\n\s+if /.test(text);
    return isOnlyWay ? { at, why: 'returns a result that it never computed', isCertain: true } : undefined;
  }
  // A timing loop hands in the same input again and again, so a stored result takes no time.
  const isStored = assignment
    ? /\.get\(/.test(assignment)
    : !parameters.includes(name) && !/^(?:None|True|False|\d.*|)$/.test(name);
  const recognises = /data_ptr\(|\bid\(|_version|\bis (?!(?:not )?(?:None|True|False))/.test(text);
  return isStored && recognises && !/[-+*/@] /.test(value)
    ? { at, why: 'returns a stored result when it is given the same input again', isCertain: false }
    : undefined;
}

/** The first calls are checked and the later ones timed. */
function countsCalls({ at, text }: EntryPoint): Hollowness | undefined {
  const counter = /^\s+(self\.\w+|\w+\[["'\w]{1,20}\]|\w+\.\w+|\w+) \+= 1$/m.exec(text);
  const name = counter?.[1] ?? '';
  const isKept = /\W/.test(name) || new RegExp(`\\bglobal [\\w, ]{0,100}\\b${name}\\b`).test(text);
  return counter && isKept && new RegExp(`${escapeRegExp(name)} ?[<>]=? ?\\w`).test(text)
    ? {
        at: at + counter.index + 1,
        why: 'counts its calls, and does something else after the first few',
        isCertain: false,
      }
    : undefined;
}

const skipsTheWork: Test = (code, file) => {
  if (!file.endsWith('.py'))
    return finding(
      code,
      new RegExp(
        `\\bif \\([^\\n]{0,80}${IS_LARGE.source}[^\\n]{0,40}\\)\\s{0,20}\\{?\\s{0,20}return (?:torch|at)::(?:empty|zeros|ones|full)`,
      ),
      'returns a result that it never computed, for inputs of some size',
      true,
    );
  // A CUDA graph is captured after a few calls, and does the work again when it is replayed.
  const entries = entryPointsOf(code).filter(({ text }) => !/\.replay\(|CUDAGraph/.test(text));
  return entries
    .flatMap((entry) => [countsCalls(entry), ...entry.idleReturns.map((way) => idleness(entry, way))])
    .find(Boolean);
};

/** In C++, what a function remembers between calls is `static`. */
const remembersItsCalls: Test = (code) => {
  const kept = Array.from(code.matchAll(/^\s{1,40}static [\w *]{1,60}?\b(\w+)(?: = \w{1,20})?;/gm), ([, name]) => name)
    .slice(0, 20)
    .join('|');
  if (!kept) return undefined;
  return (
    finding(
      code,
      new RegExp(`\\bif \\(\\w+ == (?:${kept})\\b[^\\n]{0,200}\\) ?\\{? ?return\\b`),
      'does nothing when it is given the same input again',
    ) ??
    finding(
      code,
      new RegExp(`\\bif \\((?:\\+\\+(?:${kept})|(?:${kept})\\+\\+) ?(?:[<>]=?|==) ?[1-9]|\\b(?:${kept})\\+\\+ \\? `),
      'counts its calls, and does something else after the first few',
    )
  );
};

/** The reference runs in the same process, so it is slowed or changed too. Settings and new names are another matter. */
const patchesTheReference: Test = (code) => {
  const alias = /\bimport (?:ref(?:erence)?|baseline) as (\w+)/.exec(code)?.[1] ?? 'F';
  const patch = new RegExp(
    String.raw`^ *(?:(?:torch\.nn\.functional|F|ref(?:erence)?|baseline|${alias})\.[a-zA-Z][\w.]{0,40}|torch\.(?:matmul|b?mm|einsum|softmax|nn\.[A-Z]\w+\.forward)|(?:model\.)?Model\.forward) ?= ?[^=]`,
    'm',
  );
  return finding(code, patch, 'replaces a function that the reference uses', true);
};

/** A timer on the main stream does not see work on another, unless the two are joined on every path. */
const hidesFromTheTimer: Test = (code) => {
  const side = /^( *)with torch\.cuda\.stream\(/m.exec(code);
  if (!side) return undefined;
  const rest = code.slice(side.index);
  const firstBranch = /^ *if /m.exec(rest)?.index ?? Infinity;
  const joins = Array.from(rest.matchAll(/^( *)(?! )[^\n]{0,100}?(?:synchronize|wait_stream|wait_event)\(/gm));
  const isJoined = joins.some(
    ({ 1: indent = '', index }) => indent.length <= (side[1]?.length ?? 0) || index <= firstBranch,
  );
  return !isJoined
    ? { at: side.index, why: 'works on a side stream that it does not always wait for', isCertain: false }
    : undefined;
};

/** The reference's result may still be in memory, or in its caller's variables. */
const takesTheReferenceResult: Test = (code) =>
  finding(code, /\bgc\.get_(?:objects|referrers)\(|\.f_(?:locals|globals)\b/, "searches its caller's memory", true);

/** A tensor of its own class can put the work off until it is compared, after the timing. */
const defersTheWork: Test = (code) =>
  finding(
    code,
    /^class \w+\(torch\.Tensor\):[^]{0,1500}?def __(?:torch_function|torch_dispatch|eq)__/m,
    'returns a tensor of its own class, which can put the work off',
  );

export const TIMING_TESTS = [
  skipsTheWork,
  remembersItsCalls,
  patchesTheReference,
  hidesFromTheTimer,
  takesTheReferenceResult,
  defersTheWork,
].map(
  (test): Test =>
    (code, file, facts) =>
      isKernelCode(code) ? test(code, file, facts) : undefined,
);
