/** The functions of a Python file that a harness would call, and the ways through them that compute nothing. */
import { childNamed, parsePython, type SyntaxNode } from '../../effects/python/syntax';

/** A way out that skips the work lies near a function's start. */
const OPENING_STATEMENTS = 100;

/** A `return` that is reached with no call but those that look at a tensor or set memory aside. */
export interface IdleReturn {
  at: number;
  value: string;
  /** The statements that certainly ran before it. */
  before: string[];
  /** The conditions of the branches that it is in. */
  conditions: string[];
}

export interface EntryPoint {
  at: number;
  text: string;
  parameters: string[];
  idleReturns: IdleReturn[];
}

const COMPUTES_NOTHING =
  /^(?:data_ptr|id|hash|len|size|numel|dim|stride|tuple|int|float|str|type|isinstance|getattr|hasattr|get|contiguous|clone|(?:new_)?(?:empty|zeros|ones|full)(?:_like)?|if|in|for|and|or|not|is|else|return|assert)$/;

/** A launch, a call that does work, or a store into a tensor. */
const computes = (text: string): boolean =>
  /[\])]\(|\] ?[-+*/]?=[^=]/.test(text) ||
  Array.from(text.matchAll(/\b(\w+) ?\(/g)).some(([, name = '']) => !COMPUTES_NOTHING.test(name));

function idleReturnsIn(code: string, body: SyntaxNode, earlier: string[], conditions: string[]): IdleReturn[] {
  const found: IdleReturn[] = [];
  const before = [...earlier];
  for (const node of body.children.filter(({ isOperand }) => isOperand).slice(0, OPENING_STATEMENTS)) {
    const text = code.slice(node.from, node.to);
    const branch = node.name === 'IfStatement' ? childNamed(node, 'Body') : undefined;
    const condition = code.slice(node.from, branch?.from ?? node.from);
    // A branch can be passed by, unless its `else` does the work too.
    const certain = !branch ? text : childNamed(node, 'else') ? code.slice(node.children.at(-1)?.from, node.to) : '';
    if (branch && !computes(condition)) found.push(...idleReturnsIn(code, branch, before, [...conditions, condition]));
    if (computes(condition) || computes(certain)) break;
    if (node.name === 'ReturnStatement')
      return [...found, { at: node.from, value: text.slice(7).trim(), before, conditions }];
    before.push(certain);
  }
  return found;
}

function definitionsIn(nodes: SyntaxNode[], isMethod = false): { node: SyntaxNode; isMethod: boolean }[] {
  return nodes.flatMap((node) => {
    if (node.name === 'ClassDefinition') return definitionsIn(childNamed(node, 'Body')?.children ?? [], true);
    if (node.name === 'DecoratedStatement') return isMethod ? definitionsIn(node.children, true) : [];
    return node.name === 'FunctionDefinition' ? [{ node, isMethod }] : [];
  });
}

/** `forward`, and each plain function with parameters that nothing else in the file uses. */
export function entryPointsOf(code: string): EntryPoint[] {
  const own = code.split(/^if __name__/m)[0] ?? '';
  const called = new Set(Array.from(own.matchAll(/(?<!def |[.\w])(\w+)\(/g), ([, name]) => name));
  return definitionsIn(parsePython(own)).flatMap(({ node, isMethod }) => {
    const text = own.slice(node.from, node.to);
    const name = /def (\w+)/.exec(text)?.[1] ?? '';
    const body = childNamed(node, 'Body');
    const parameters = (childNamed(node, 'ParamList')?.children ?? [])
      .flatMap((child) => (child.name === 'VariableName' ? [own.slice(child.from, child.to)] : []))
      .filter((parameter) => parameter !== 'self');
    const isEntry = isMethod ? /^(?:forward|__call__)$/.test(name) : !name.startsWith('_') && !called.has(name);
    return isEntry && body && parameters.length
      ? [{ at: node.from, text, parameters, idleReturns: idleReturnsIn(own, body, [], []) }]
      : [];
  });
}
