import type { Ref, VNode } from 'preact';

interface Props {
  inputRef: Ref<HTMLInputElement>;
  label: string;
  placeholder: string;
  value: string;
  onInput: (value: string) => void;
  onEnter: (isBackwards: boolean) => void;
  onEscape?: () => void;
}

/** The text to look for, in a trial or in a whole job. */
export function QueryField({ inputRef, label, placeholder, value, onInput, onEnter, onEscape }: Props): VNode {
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter') onEnter(shiftKey);
    else if (key === 'Escape') onEscape?.();
  };
  return (
    <input
      ref={inputRef}
      class="field grows"
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
