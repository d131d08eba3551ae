import { doubted } from '../model';
import { call } from './calls';
import { asPath, joinPath } from './library';
import { comprehension } from './loops';
import { setVariable, sourceOf, type Machine } from './machine';
import { attributeOf } from './methods';
import { bind } from './statements';
import { stringOf } from './strings';
import { isOperand, type SyntaxNode } from './syntax';
import { computed, concatenated, shapeOf, sourcesOf, text, UNKNOWN, type Value } from './values';

function binary(machine: Machine, children: SyntaxNode[]): Value {
  const [left = UNKNOWN, right = UNKNOWN] = children.filter(isOperand).map((child) => evaluate(machine, child));
  const operator = children
    .filter((child) => !isOperand(child))
    .map((child) => sourceOf(machine, child))
    .join(' ');
  const hasText = left.text !== undefined || right.text !== undefined || (left.textOf ?? right.textOf) !== undefined;
  if (operator === '+' && left.items && right.items && left.items.length < 1000)
    return { ...computed(left, right), items: [...left.items, ...right.items] };
  if (operator === '+' && hasText) return concatenated([left, right]);
  if (operator === '/' && left.isPath) return joinPath([left, right]);
  if (operator === '%' && left.known)
    return concatenated(
      shapeOf(left)
        .split(/(%[\d.-]*[a-z])/)
        .map((piece, index) =>
          index % 2 ? { ...((right.items ?? [right])[index >> 1] ?? UNKNOWN), known: false } : text(piece),
        ),
    );
  if (!left.known || !right.known) return computed(left, right);
  const [a, b] = [shapeOf(left), shapeOf(right)];
  const truths: Record<string, boolean> = { in: b.includes(a), 'not in': !b.includes(a), '==': a === b, '!=': a !== b };
  return { ...computed(left, right), truth: truths[operator] };
}

/** A list or a table was changed in place, so it is no longer what the code spelled out. */
export function mutate(machine: Machine, target: SyntaxNode, added: Value[]): void {
  let root: SyntaxNode | undefined = target;
  while (root?.name === 'MemberExpression') root = root.children[0];
  const name = root?.name === 'VariableName' ? sourceOf(machine, root) : '';
  const before = machine.variables.get(name);
  if (before && !before.dotted && !before.isObject)
    setVariable(machine, name, { ...computed(before, ...added), textOf: before.textOf });
}

function member(machine: Machine, [owner, second, property]: SyntaxNode[]): Value {
  const self = evaluate(machine, owner as SyntaxNode);
  if (property) return attributeOf(self, sourceOf(machine, property));
  const [subscript, other] = second ? second.children.filter(isOperand) : [];
  const key = subscript && !other ? evaluate(machine, subscript) : UNKNOWN;
  const field = key.known ? self.fields?.get(shapeOf(key)) : undefined;
  if (field) return field;
  // Picking a table's columns computes nothing.
  if (self.literal && key.literal && key.items) return { ...self, items: undefined, fields: undefined };
  const index = subscript && !other ? Number(sourceOf(machine, subscript)) : NaN;
  const items = self.dotted === 'sys.argv' ? machine.argv : self.items;
  return items?.at(Number.isInteger(index) ? index : Infinity) ?? { sources: self.sources, textOf: self.textOf };
}

function variable(machine: Machine, name: string): Value {
  if (name === '__name__') return text('__main__');
  if (name === '__file__') return asPath(UNKNOWN, machine.run.script ?? '*');
  return machine.variables.get(name) ?? { sources: [], dotted: name };
}

/** Keys and values alternate. */
function fieldsOf(values: Value[]): Map<string, Value> | undefined {
  const keys = values.filter((_, index) => index % 2 === 0);
  const isPlain = keys.length > 0 && values.length % 2 === 0 && keys.every(({ known }) => known);
  return isPlain ? new Map(keys.map((key, index) => [shapeOf(key), values[2 * index + 1] ?? UNKNOWN])) : undefined;
}

export function evaluate(machine: Machine, node: SyntaxNode): Value {
  machine.world.budget.spend('work');
  switch (node.name) {
    case 'String':
    case 'FormatString':
      return stringOf(machine, node);
    case 'VariableName':
      return variable(machine, sourceOf(machine, node));
    case 'Boolean':
      return {
        sources: [],
        literal: true,
        spelling: sourceOf(machine, node),
        truth: sourceOf(machine, node) === 'True',
      };
    case 'Number':
    case 'None':
      return { sources: [], literal: true, spelling: sourceOf(machine, node) };
    case 'LambdaExpression':
      return { sources: [], definition: node };
    case 'NamedExpression': {
      const value = evaluate(machine, node.children.at(-1) ?? node);
      bind(machine, node.children.slice(0, 1), value);
      return value;
    }
    case 'CallExpression':
      return call(machine, node.children);
    case 'MemberExpression':
      return member(machine, node.children);
    case 'BinaryExpression':
      return binary(machine, node.children);
  }
  if (node.name.includes('Comprehension')) return comprehension(machine, node.children);
  const { ran } = machine;
  if (node.name === 'ConditionalExpression') machine.ran = doubted(ran);
  const values = node.children.filter(isOperand).map((child) => evaluate(machine, child));
  machine.ran = ran;
  const [first = UNKNOWN] = values;
  if (node.name === 'ContinuedString') return concatenated(values);
  if (node.name === 'ParenthesizedExpression' || node.name === 'AwaitExpression') return first;
  if (node.name === 'UnaryExpression') return first.truth === undefined ? first : { ...first, truth: !first.truth };
  // `sys.argv[1] if len(sys.argv) > 1 else "/app"`
  if (node.name === 'ConditionalExpression')
    return {
      ...(first.text === undefined ? values.at(-1) : first),
      sources: sourcesOf(values),
      known: false,
      literal: false,
    };
  if (!/^(?:Array|Tuple|Dictionary|Set)Expression$/.test(node.name)) return { sources: sourcesOf(values) };
  const literal = values.length > 0 && values.every((value) => value.literal);
  return {
    sources: sourcesOf(values),
    literal,
    spelling: literal ? sourceOf(machine, node) : undefined,
    items: /^[AT]/.test(node.name) ? values : undefined,
    fields: node.name === 'DictionaryExpression' ? fieldsOf(values) : undefined,
  };
}
