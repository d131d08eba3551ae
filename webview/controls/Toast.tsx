import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../shared/host';

let show: (text: string) => void = () => undefined;

export function toast(text: string): void {
  show(text);
}

/** For a request whose only visible result would be its failure. */
export function attempt(request: Promise<unknown>): void {
  request.catch((error: unknown) => toast(messageOf(error)));
}

export function Toast(): VNode {
  const [message, setMessage] = useState({ text: '' });
  show = (text) => setMessage({ text });
  useEffect(() => {
    if (!message.text) return undefined;
    const timer = setTimeout(() => setMessage({ text: '' }), 2000 + message.text.length * 50);
    return () => clearTimeout(timer);
  }, [message]);
  // A trial's footer is as tall as its fields make it.
  const footer = message.text
    ? (document.querySelector('footer') ?? document.querySelector<HTMLElement>('.reading-bar'))
    : null;
  return (
    <div role="status">
      {message.text && (
        <div class="toast" style={{ marginBottom: `${footer?.offsetHeight ?? 0}px` }}>
          {message.text}
        </div>
      )}
    </div>
  );
}

export const CASE_COPIED = 'The case is on the clipboard, as Markdown. It quotes the benchmark.';
