import { doubted, type Ran } from '../model';
import { evaluate, mutate } from './expressions';
import { loop } from './loops';
import { setVariable, sourceOf, type Machine } from './machine';
import { childNamed, isOperand, type SyntaxNode } from './syntax';
import { computed, concatenated, UNKNOWN, type Value } from './values';

function setMember(machine: Machine, target: SyntaxNode, value: Value): void {
  const [owner, , property] = target.children;
  const self = owner && machine.variables.get(sourceOf(machine, owner));
  if (sourceOf(machine, target) === 'sys.stdout') machine.process.stdout = value;
  else if (self?.isObject && property) self.fields?.set(sourceOf(machine, property), { ...value, known: false });
  else mutate(machine, target, [value]);
}

export function bind(machine: Machine, targets: SyntaxNode[], value: Value): void {
  const [only, second] = targets;
  if (second) targets.forEach((target, index) => bind(machine, [target], value.items?.[index] ?? computed(value)));
  else if (only?.name === 'VariableName') setVariable(machine, sourceOf(machine, only), value);
  else if (only?.name === 'MemberExpression') setMember(machine, only, value);
  else if (only) bind(machine, only.children.filter(isOperand), value);
}

function assignment(machine: Machine, children: SyntaxNode[]): void {
  const groups: SyntaxNode[][] = [[]];
  for (const child of children) {
    if (child.name === 'AssignOp') groups.push([]);
    else if (isOperand(child)) groups.at(-1)?.push(child);
  }
  const items = groups.length > 1 ? (groups.pop() ?? []).map((node) => evaluate(machine, node)) : [];
  for (const targets of groups)
    bind(machine, targets, items.length === 1 ? (items[0] ?? UNKNOWN) : { ...computed(...items), items });
}

function importNames(machine: Machine, statement: string): void {
  const [, module, list = ''] = /^(?:from\s+(\S+)\s+)?import\s+([^]*)$/.exec(statement) ?? [];
  for (const item of list.replace(/[()]|#.*/g, '').split(',')) {
    const [name = '', , alias] = item.trim().split(/\s+/);
    const bound = alias ?? name.split('.')[0] ?? '';
    machine.variables.set(bound, {
      sources: [],
      dotted: name === '*' ? module : module ? `${module}.${name}` : alias ? name : bound,
    });
  }
}

/** Follows a body that may not have run. What it assigns may or may not hold afterwards. */
export function within(machine: Machine, ran: Ran, body: SyntaxNode): void {
  const outer = machine.ran;
  if (ran === 'no' && outer !== 'no') return;
  const enclosing = machine.replaced;
  const replaced = ran === 'maybe' ? new Map<string, Value | undefined>() : undefined;
  machine.replaced = replaced ?? enclosing;
  machine.ran = outer === 'yes' ? ran : outer;
  block(machine, body.children);
  machine.ran = outer;
  machine.replaced = enclosing;
  machine.world.budget.spend('work', replaced?.size ?? 0);
  for (const [name, earlier] of replaced ?? []) {
    const value = machine.variables.get(name);
    if (enclosing && !enclosing.has(name)) enclosing.set(name, earlier);
    if (earlier && value && earlier !== value)
      machine.variables.set(name, { ...value, sources: computed(earlier, value).sources, known: false });
  }
}

/** A branch that prints a fixed line says by that line whether it ran. */
function announced(machine: Machine, body: SyntaxNode): boolean {
  const { output } = machine.run.at;
  if (!output) return false;
  const lines = body.children.flatMap(
    (statement) =>
      /^print\(f?["']([^"'\\{\n]{6,200})/.exec(machine.code.slice(statement.from, statement.from + 210))?.[1] ?? [],
  );
  return lines.some(
    (line) =>
      (output.startsWith(line) || output.includes(`\n${line}`)) &&
      machine.code.indexOf(line) === machine.code.lastIndexOf(line),
  );
}

function branches(machine: Machine, children: SyntaxNode[]): void {
  const taken =
    machine.ran === 'yes' ? children.find((child) => child.name === 'Body' && announced(machine, child)) : undefined;
  let reached: Ran = 'yes';
  let truth: boolean | undefined = true;
  for (const child of children.filter(isOperand)) {
    if (child.name !== 'Body') truth = evaluate(machine, child).truth;
    else {
      within(
        machine,
        taken ? (child === taken ? 'yes' : 'no') : truth === false ? 'no' : truth ? reached : doubted(reached),
        child,
      );
      reached = truth ? 'no' : truth === false ? reached : doubted(reached);
      truth = true;
    }
  }
}

function withFiles(machine: Machine, children: SyntaxNode[]): void {
  const opened: Value[] = [];
  for (const [index, child] of children.entries()) {
    if (child.name === 'Body') block(machine, child.children);
    else if (children[index - 1]?.name === 'as') bind(machine, [child], opened.at(-1) ?? UNKNOWN);
    else if (isOperand(child)) opened.push(evaluate(machine, child));
  }
  for (const { handle } of opened) handle?.close();
}

function define(machine: Machine, node: SyntaxNode, into: 'function' | 'method'): void {
  const definition = node.name === 'DecoratedStatement' ? node.children.at(-1) : node;
  const name = definition && childNamed(definition, 'VariableName');
  if (!definition || !name) return;
  const isClass = definition.name === 'ClassDefinition';
  for (const member of isClass ? (definition.children.at(-1)?.children ?? []) : []) define(machine, member, 'method');
  if (!isClass && definition.name !== 'FunctionDefinition') return;
  if (into === 'method') machine.methods.set(sourceOf(machine, name), definition);
  else machine.variables.set(sourceOf(machine, name), { sources: [], definition });
}

function statement(machine: Machine, node: SyntaxNode): void {
  const children = node.children;
  const operands = (): Value[] => children.filter(isOperand).map((child) => evaluate(machine, child));
  switch (node.name) {
    case 'AssignStatement':
      return assignment(machine, children);
    case 'UpdateStatement': {
      const parts = operands();
      return bind(
        machine,
        children.slice(0, 1),
        parts.some((part) => part.text ?? part.textOf) ? concatenated(parts) : computed(...parts),
      );
    }
    case 'ImportStatement':
      return importNames(machine, sourceOf(machine, node));
    case 'FunctionDefinition':
    case 'ClassDefinition':
    case 'DecoratedStatement':
      return define(machine, node, 'function');
    case 'IfStatement':
      return branches(machine, children);
    case 'ForStatement':
      return loop(machine, children);
    case 'WithStatement':
      return withFiles(machine, children);
    case 'ScopeStatement':
      return children.filter(isOperand).forEach((name) => machine.globals.add(sourceOf(machine, name)));
    case 'StatementGroup':
      return block(machine, children);
    case 'ReturnStatement':
      machine.returned.push(operands()[0] ?? UNKNOWN);
      return void (machine.stopped = machine.ran);
    default:
      for (const [index, child] of children.entries()) {
        if (child.name === 'Body')
          within(machine, /^(?:try|finally)$/.test(children[index - 1]?.name ?? '') ? 'yes' : 'maybe', child);
        else if (child.name.endsWith('Clause')) statement(machine, child);
        else if (isOperand(child)) evaluate(machine, child);
      }
  }
}

/** A way out that may not have been taken is a guard, and what follows it is taken to have run. */
export function block(machine: Machine, statements: SyntaxNode[]): void {
  for (const node of statements) if (isOperand(node) && machine.stopped !== 'yes') statement(machine, node);
}
