import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { plainText } from '../../src/core/base/text/terminal';
import { classes } from '../shared/classes';
import type { Loaded } from '../shared/hooks';

/** Filled in by the build. */
declare const ICON_SHAPES: Record<string, { viewBox: string; paths: { d: string }[] }>;

/** `colour` is the id of a theme colour. An icon with a `label` is read out; one without is decoration. */
export function Icon({ name, colour, label }: { name: string; colour?: string; label?: string }): VNode {
  const style = colour ? { color: `var(--vscode-${colour.replaceAll('.', '-')})` } : undefined;
  const { viewBox, paths = [] } = ICON_SHAPES[name] ?? {};
  return (
    <svg class="icon" style={style} viewBox={viewBox} role="img" aria-label={label} aria-hidden={!label}>
      {label && <title>{label}</title>}
      {paths.map((path) => (
        <path {...path} />
      ))}
    </svg>
  );
}

interface ButtonProps {
  onClick: () => void;
  children?: ComponentChildren;
  icon?: string;
  /** The tooltip, and the name of a button without text. */
  label?: string;
  kind?: 'primary' | 'secondary' | 'quiet' | 'link';
  pressed?: boolean;
  disabled?: boolean;
}

export function Button({ onClick, children, icon, label, kind = 'quiet', pressed, disabled }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={`button ${kind}`}
      title={label}
      aria-label={children ? undefined : label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface SelectProps<T extends string> {
  label: string;
  value: T | undefined;
  options: (readonly [T, string])[];
  /** Shown for no choice. Without it there always is one. */
  placeholder?: string;
  onChange: (value: T | undefined) => void;
}

export function Select<T extends string>({ label, value, options, placeholder, onChange }: SelectProps<T>): VNode {
  return (
    <select
      class="field"
      aria-label={label}
      title={label}
      value={value ?? ''}
      onChange={({ currentTarget }) => onChange((currentTarget.value || undefined) as T | undefined)}
    >
      {placeholder !== undefined && <option value="">{placeholder}</option>}
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {plainText(text)}
        </option>
      ))}
    </select>
  );
}

export function entriesOf<T extends string>(labels: Record<T, string>): [T, string][] {
  return Object.entries(labels) as [T, string][];
}

export function Callout({
  kind = 'info',
  children,
}: {
  kind?: 'info' | 'warning' | 'error';
  children: ComponentChildren;
}): VNode {
  return (
    <div class={`callout ${kind}`} role={kind === 'error' ? 'alert' : undefined}>
      <Icon name={kind} />
      <div>{children}</div>
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: string; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }): VNode {
  if (loaded.error !== undefined) return <Callout kind="error">{plainText(loaded.error)}</Callout>;
  return loaded.data === undefined ? (
    <div class="loading" role="status">
      Loading…
    </div>
  ) : (
    <>{children(loaded.data)}</>
  );
}

/** Its content is built only while it is open. */
export function Disclosure({
  title,
  open: initially = false,
  children,
}: {
  title: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(initially);
  return (
    <div class={classes('disclosure', open && 'open')}>
      <button type="button" class="disclosure-title" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        {title}
      </button>
      {open && <div class="disclosure-body">{children()}</div>}
    </div>
  );
}

/** The first few items, and a button for more. Nothing is dropped without saying so, and no button hides just one. */
export function useMore<T>(items: T[], step: number): [T[], VNode | false] {
  const [count, setCount] = useState(step);
  const left = items.length - count;
  return [
    left > 1 ? items.slice(0, count) : items,
    left > 1 && (
      <Button kind="link" onClick={() => setCount(count + step * 4)}>
        Show more ({left} left)
      </Button>
    ),
  ];
}

export function Facts({ facts }: { facts: [string, ComponentChildren][] }): VNode {
  return (
    <dl class="facts">
      {facts.flatMap(([name, value]) => [
        <dt key={`${name} term`}>{name}</dt>,
        <dd key={name}>{typeof value === 'string' ? plainText(value) : value}</dd>,
      ])}
    </dl>
  );
}

/** Columns after the first `textColumns` hold numbers, and line up on the right. */
export function Table({
  head,
  rows,
  textColumns = 1,
}: {
  head: ComponentChildren[];
  rows: ComponentChildren[][];
  textColumns?: number;
}): VNode {
  const align = (column: number): string | undefined => (column >= textColumns ? 'number' : undefined);
  return (
    <div class="table" tabIndex={0} role="group" aria-label="Table">
      <table>
        <thead>
          <tr>
            {head.map((cell, column) => (
              <th key={column} class={align(column)}>
                {cell}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} class={align(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
