import { doubted } from '../model';
import { evaluate } from './expressions';
import { sourceOf, type Machine } from './machine';
import { itemsOf } from './sequences';
import { bind, within } from './statements';
import { isOperand, type SyntaxNode } from './syntax';
import { sourcesOf, type Value } from './values';

const MAY_TOUCH_FILES =
  /open|write|read|copy|move|remove|unlink|rename|replace|save|to_|run|system|call|rmtree|link|touch|get|exec|print\([^\n]{0,300}file=/;

function mayTouchFiles({ variables, methods }: Machine, code: string): boolean {
  const isOwn = (name: string): boolean => methods.has(name) || variables.get(name)?.definition !== undefined;
  return MAY_TOUCH_FILES.test(code) || (code.match(/\b\w+(?=\()/g) ?? []).some(isOwn);
}

/** The rounds to follow: each item that the code spells out, or one that stands for all. */
function roundsOf(machine: Machine, iterated: Value, body: string): { items: Value[]; isSure: boolean } {
  machine.world.budget.spend('work', body.length >> 6);
  const items = itemsOf(iterated);
  if (!items?.length || !mayTouchFiles(machine, body))
    return { items: [{ sources: iterated.sources, textOf: iterated.textOf }], isSure: false };
  const isSpelled = (item: Value): boolean => (item.known ?? item.literal ?? item.items?.some(isSpelled)) === true;
  return { items, isSure: items.every(isSpelled) && !/\b(?:break|continue)\b/.test(body) };
}

export function loop(machine: Machine, children: SyntaxNode[]): void {
  const split = children.findIndex(({ name }) => name === 'in');
  const operands = children.slice(split + 1).filter(isOperand);
  const body = operands.find(({ name }) => name === 'Body');
  if (!body) return;
  const values = operands.slice(0, operands.indexOf(body)).map((node) => evaluate(machine, node));
  const iterated = values.length === 1 && values[0] ? values[0] : { sources: sourcesOf(values), items: values };
  const { items, isSure } = roundsOf(machine, iterated, sourceOf(machine, body));
  for (const item of items) {
    bind(machine, children.slice(0, split).filter(isOperand), item);
    within(machine, isSure ? 'yes' : 'maybe', body);
  }
}

/** `[f(x) for x in xs if g(x)]`, by its first `for`. */
export function comprehension(machine: Machine, children: SyntaxNode[]): Value {
  const [start, split] = ['for', 'in'].map((word) => children.findIndex(({ name }) => name === word)) as [
    number,
    number,
  ];
  const [source, ...conditions] = children.slice(split + 1).filter(isOperand);
  if (!source) return { sources: [] };
  const iterated = evaluate(machine, source);
  const parts = [...conditions, ...children.slice(0, start).filter(isOperand)];
  const element = children
    .slice(0, start)
    .filter(isOperand)
    .map((part) => sourceOf(machine, part))
    .join();
  const { items } = roundsOf(machine, iterated, parts.map((part) => sourceOf(machine, part)).join(' '));
  const inner = { ...machine, ran: doubted(machine.ran), variables: new Map(machine.variables), replaced: undefined };
  machine.world.budget.spend('work', machine.variables.size >> 3);
  const values = items.flatMap((item) => {
    bind(inner, children.slice(start + 1, split).filter(isOperand), item);
    return parts.map((part) => evaluate(inner, part));
  });
  const picks = iterated.literal && /^[\w\s,()]*$/.test(element) && !/\w\(/.test(element);
  // Picking some of the items that the code spells out computes nothing.
  return { sources: sourcesOf([iterated, ...values]), literal: picks, spelling: picks ? iterated.spelling : undefined };
}
