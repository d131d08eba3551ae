/** Which statements of a program decide its output: a walk back from where it writes, prints or returns. */
import { groupBy } from '../../base/files/values';
import type { Piece } from './passage';
import { statementsOf, type Statement } from './statements';

export interface Slicing {
  /** The names of the files that matter, if it writes them. */
  outputs?: string[];
  /** The program's version before its last change. */
  earlier?: string;
  /** Values that an output had shown before they were typed here. */
  seen?: string[];
}

const DEFINES_FUNCTION =
  /\b(?:def|function|fn|func|sub|class)\s+([\w$]+)|^\(define \(([^\s()]+)|([\w$.]+)\s*(?:=|<-)\s*(?:async )?(?:function\b|\([^()]*\)\s*=>)|^(?!\W|(?:if|else|for|while|switch|catch|return|with|elif)\b)[^=(]*?([\w$]+)\s*\([^;]*\)[^;=(]*\{$/;
const ASSIGNS =
  /^([^=("']{1,200}?)\s*(?:[-+*/|&^:]?=(?!=)|<-)|^([\w.]{1,80})(?:\[[^\]]*\])*\.\w+\(|^(?:for|with)\b(?:.* as )?([\w\s,()]{1,100})/;
const EMITS =
  /\b(?:f?print\w*|f?puts|putchar|cout|console\.log|echo|cat|display|f?write\w*|dump\w*|save\w*|to_\w+|_?exit)\b\s*[(<"$!]/i;
const RETURNS = /\b(?:return|yield)\b/;
const BRANCHES = /^[\s}(]*(?:if|elif|else|except|catch|case|when|while|cond)\b| if .* else | \? /;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
const NAMES_A_FILE = /["'][^"'\s]*(?:\/\w[^"'\s]*|\w\.[a-z]{2,7})["']/;
const PARTICULAR_NUMBER = /(?<![\w.])(?:0x[\da-f]{4,}|\d*\.\d{2,}|\d{2,}\.\d|[1-9]\d{2,})(?![\w.])/gi;

/** How far a statement is that nothing leads to. Each step of the walk adds `HOP`. */
const UNREACHED = 7;
const HOP = 0.6;
/** A statement's first lines stand for it. The others come later. */
const HEAD_LINES = 5;

const functionNameOf = ({ text, children }: Statement): string | undefined =>
  children.length ? DEFINES_FUNCTION.exec(text.slice(0, 300))?.slice(1).find(Boolean) : undefined;

const isPrint = ({ text }: Statement): boolean =>
  /^(?:[\w.:]*print\w*|console\.\w+|log\w*\.\w+|echo|(?:std::)?cout|cat)\b(?!.*(?:file=|[^2>-]> ?[/$\w]))/i.test(text);

function* enclosing({ parent }: Statement): Generator<Statement> {
  for (let at = parent; at; at = at.parent) yield at;
}

function namesAssigned({ text }: Statement): string[] {
  const target = ASSIGNS.exec(text.slice(0, 300).replace(STRING, ''))?.slice(1).find(Boolean) ?? '';
  return target.replace(/\[.*| in .*|\b(?:self|this)\b/g, '').match(/\w+/g) ?? [];
}

/** Where a program's data starts, or where it takes one way for one input. A reader needs these however far they are. */
function pullOf({ text, children }: Statement, { seen = [] }: Slicing): number {
  const isMessage = EMITS.test(text) || /\b(?:log\w*|plt|ax\w*|parser)\.|\b(?:raise|throw|assert)\b/.test(text);
  const numbers = isMessage ? 0 : (text.match(PARTICULAR_NUMBER)?.length ?? 0);
  const strings = isMessage ? [] : (text.match(STRING) ?? []);
  const isBranch = BRANCHES.test(text) && !text.includes('__main__');
  const leaves = [text, ...children.slice(0, 3).map((child) => child.text)].some(
    (line) => RETURNS.test(line) || /exit\(/.test(line),
  );
  const tests = isBranch && (numbers > 0 || strings.some((literal) => literal.length > 5));
  const pulls = [
    seen.some((value) => text.includes(value)) ? 5 : 0,
    tests ? (leaves || strings.some((literal) => /\d/.test(literal)) ? 4 : 2) : 0,
    !isMessage && NAMES_A_FILE.test(text) ? 3 : 0,
    /\brandom\.(?!seed)\w|\br(?:and[n]?|norm|unif)\(/.test(text) ? 3 : 0,
    numbers >= 3 ? 3 : Number(numbers > 0 || strings.length >= 4),
  ];
  const isTrivial = text.length < 24 && !isBranch && !RETURNS.test(text) && !/\w\(./.test(text);
  return Math.max(...pulls) - (isTrivial ? 1.5 : 0);
}

/** Each statement's distance from the program's output. */
function distances(statements: Statement[], { outputs = [] }: Slicing): Map<Statement, number> {
  const names = new Map(statements.map((each) => [each, functionNameOf(each)]));
  const scopeOf = new Map(statements.map((each) => [each, [...enclosing(each)].find((outer) => names.get(outer))]));
  const bodies = groupBy(statements, (each) => scopeOf.get(each));
  const functions = groupBy(
    statements.filter((each) => names.get(each)),
    (each) => names.get(each),
  );
  const assignments = groupBy(
    statements.flatMap((each) => (names.get(each) ? [] : namesAssigned(each).map((name) => ({ name, each })))),
    ({ name }) => name,
  );
  const usesOf = new Map(
    statements.map((each) => [each, new Set(each.text.match(each.text.startsWith('(') ? /[^\s()']+/g : /\w+/g))]),
  );
  const used = new Set(statements.flatMap((each) => (names.get(each) ? [] : [...(usesOf.get(each) ?? [])])));
  const resultsOf = (definition: Statement): Statement[] => {
    const body = bodies.get(definition) ?? [];
    const returns = body.filter(({ text }) => RETURNS.test(text));
    return returns.length ? returns : body;
  };

  const distance = new Map<Statement, number>();
  const pending: Statement[] = [];
  const reach = (statement: Statement, far: number): void => {
    if (far >= Math.min(UNREACHED, distance.get(statement) ?? Infinity) - 0.01) return;
    distance.set(statement, far);
    pending.push(statement);
  };
  const writes = statements.filter((each) => outputs.some((name) => each.text.includes(name)) && !isPrint(each));
  for (const write of writes) for (const each of [write, ...write.children]) reach(each, 0);
  // The last thing that a program prints is its result. Earlier ones tell of its progress.
  const emits = statements.filter(({ text }) => EMITS.test(text)).reverse();
  emits.filter(isPrint).forEach((each, rank) => reach(each, (writes.length ? 4.5 : 0.5) + rank * 0.5));
  emits.filter((each) => !isPrint(each)).forEach((each, rank) => reach(each, (writes.length ? 1.5 : 0) + rank * 0.4));
  // A function that nothing here calls is called by the verifier, or by another file.
  for (const [name = '', definitions] of functions)
    if (!used.has(name) && !name.startsWith('_'))
      for (const result of definitions.flatMap(resultsOf)) reach(result, writes.length ? 5 : 0.5);

  for (const statement of pending) {
    const far = (distance.get(statement) ?? 0) + HOP;
    const scope = scopeOf.get(statement);
    if (statement.parent) reach(statement.parent, far);
    if (names.get(statement)) continue;
    for (const name of usesOf.get(statement) ?? []) {
      for (const result of functions.get(name)?.flatMap(resultsOf).slice(0, 40) ?? []) reach(result, far);
      const all =
        assignments
          .get(name)
          ?.slice(0, 60)
          .map(({ each }) => each) ?? [];
      const local = all.filter((each) => scopeOf.get(each) === scope);
      for (const each of local.length ? local : all) reach(each, far + (local.length || !scopeOf.get(each) ? 0 : 1));
    }
  }
  return distance;
}

/** A statement comes with the conditions and the function that it stands in, and a condition with what it does. */
function pieceOf(statement: Statement): Piece {
  const outer = [...enclosing(statement)].filter(
    (each) => functionNameOf(each) ?? (BRANCHES.test(each.text) && !each.text.includes('__main__')),
  );
  const inner = BRANCHES.test(statement.text) ? statement.children.slice(0, 1) : [];
  return [
    ...outer.slice(0, 2).map(({ lines }) => lines.slice(0, 2)),
    ...[statement, ...inner].map(({ lines }) => lines.slice(0, HEAD_LINES)),
  ].flat();
}

/** Best first. Statements of one shape say the same, so each costs the next some of its place. */
function inOrderOf(statements: Statement[], farOf: (statement: Statement) => number): Piece[] {
  const shapes = new Map<string, number>();
  return statements
    .map((statement) => ({ statement, far: farOf(statement) }))
    .sort((a, b) => a.far - b.far)
    .flatMap(({ statement, far }) => {
      const shape = statement.text
        .replace(STRING, '""')
        .replace(/^[^=(]*=/, '=')
        .replace(/[\d.]+/g, '0')
        .slice(0, 18);
      shapes.set(shape, (shapes.get(shape) ?? -1) + 1);
      const own = far + Math.min(4, (shapes.get(shape) ?? 0) * 0.8);
      const rest = statement.lines
        .slice(HEAD_LINES, 60)
        .map((line, index) => ({ piece: () => [line], far: own + 2 + index / 4 }));
      return [{ piece: () => pieceOf(statement), far: own }, ...rest];
    })
    .sort((a, b) => a.far - b.far)
    .slice(0, 400)
    .map(({ piece }) => piece());
}

export function sliceCode(lines: string[], file: string, slicing: Slicing): Piece[] {
  const statements = statementsOf(lines, file);
  const distance = distances(statements, slicing);
  const isProgress = (each: Statement): boolean => isPrint(each) && (distance.get(each) ?? UNREACHED) > 4.4;
  const before = new Set(slicing.earlier?.split('\n').map((line) => line.trim()));
  const fresh = new Set(statements.filter((each) => each.lines.some((at) => !before.has(lines[at]?.trim() ?? ''))));
  // What the last change put in is what made the difference, unless it put in most.
  const freshPull = fresh.size < statements.length * 0.4 ? (fresh.size < 12 ? 6 : 2.5) : 0;
  return inOrderOf(
    statements.filter((each) => !functionNameOf(each) && !isProgress(each) && !/^(?:else|try):/.test(each.text)),
    (each) => (distance.get(each) ?? UNREACHED) - pullOf(each, slicing) - (fresh.has(each) ? freshPull : 0),
  );
}

/** `lines` have a diff's signs. Changed lines are shown, each under the function or the condition that it stands in. */
export function sliceDiff(lines: string[], file: string, slicing: Slicing): Piece[] {
  const isChanged = (index: number): boolean => /^[-+]/.test(lines[index] ?? '');
  const first = Math.max(0, lines.findIndex((_, index) => isChanged(index)) - 80);
  const last = lines.findLastIndex((_, index) => isChanged(index));
  const bare = lines.slice(0, last + 1).map((line, index) => (index < first ? '' : line.slice(1)));
  const all = statementsOf(bare, file, { isWhole: false }).filter((each) => each.lines.some(isChanged));
  const changed = [
    ...groupBy(all, ({ text, lines: [at = 0] }) => (text.length > 30 ? lines[at] : at)).values(),
  ].flatMap((same) => same.slice(0, 1));
  const isRemoved = ({ lines: [at = 0] }: Statement): boolean => lines[at]?.startsWith('-') === true;
  const pieces = inOrderOf(
    changed,
    (each) => Number(isRemoved(each)) * 0.7 - pullOf(each, slicing) - Number(RETURNS.test(each.text)),
  );
  // A change to comments alone is still the change.
  return pieces.length ? pieces : lines.flatMap((_, index) => (isChanged(index) ? [[index]] : []));
}

/** Of data, the first lines, and those with values that were traced. Of prose, those with numbers, and headings last. */
export function rankData(lines: string[], values: string[], isProse: boolean): Piece[] {
  const worth = (line: string, index: number): number =>
    Number(values.some((value) => line.includes(value))) * 3 +
    (isProse ? Math.min(4, line.match(/\d\.\d|\d%/g)?.length ?? 0) * 2 - Number(line.startsWith('#')) * 2 : 0) -
    index / 8;
  return lines
    .slice(0, 500)
    .flatMap((line, index) =>
      /[^\s|:-]/.test(line) ? [{ index, worth: worth(line, isProse ? index / 10 : index) }] : [],
    )
    .sort((a, b) => b.worth - a.worth)
    .map(({ index }) => [index]);
}
