import type { ComponentChildren, VNode } from 'preact';

interface Props<Id extends string> {
  label: string;
  tabs: { id: Id; title: string; badge?: number }[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Buttons at the end of the row. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function focusTab(id: string): void {
  document.getElementById(`tab-${id}`)?.focus();
}

export function Tabs<Id extends string>({ label, tabs, selected, onSelect, actions, children }: Props<Id>): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    const move = event.key === 'ArrowRight' ? 1 : event.key === 'ArrowLeft' ? -1 : 0;
    const next = move ? tabs.at((tabs.findIndex(({ id }) => id === selected) + move) % tabs.length) : undefined;
    if (!next) return;
    onSelect(next.id);
    focusTab(next.id);
  };
  return (
    <>
      <div class="bar tab-bar">
        <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {tabs.map(({ id, title, badge }) => (
            <button
              key={id}
              id={`tab-${id}`}
              type="button"
              role="tab"
              aria-selected={id === selected}
              tabIndex={id === selected ? 0 : -1}
              onClick={() => onSelect(id)}
            >
              {title}
              {badge ? <span class="badge">{badge}</span> : null}
            </button>
          ))}
        </div>
        {actions}
      </div>
      <div key={selected} class="tab-panel" role="tabpanel" aria-labelledby={`tab-${selected}`} tabIndex={0}>
        {children}
      </div>
    </>
  );
}
