/**
 * When a key may act. Keys that come while the screen is on its way to another trial are held for that trial. Keys
 * whose beginning was lost are ignored, since they may be the rest of a text.
 */
import { onNotice } from './host';

/** VS Code drops keys while it moves the focus to a page. If none comes for this long, nobody was typing. */
const AFTER_FOCUS_MS = 350;
/** A pause this long ends a run of typing. */
const PAUSE_MS = 1000;
/** They only move, and text is not made of them. */
const HARMLESS = /^(?:[jk[\]]|Arrow.*|Page.*|Home|End)$/;
/** What follows one of these is text until Enter or Escape, however long the writer thinks. */
const OPENS_FIELD = /^[rmga/]$/i;

let waiting: (() => void)[] = [];
let hold: object | undefined;
let isReplaying = false;
let isPlayingOne = false;

let ignoreUntil = 0;
let hasJustArrived = false;
let lastPointer = -Infinity;
/** One key with silence after it is no text, and is played late. */
let lone: { event: KeyboardEvent; timer: number } | undefined;

const mustWait = (): boolean => (hold !== undefined || isReplaying) && !isPlayingOne;

export function inTurn(act: () => void): void {
  if (mustWait()) waiting.push(act);
  else act();
}

async function replay(): Promise<void> {
  if (isReplaying) return;
  isReplaying = true;
  try {
    for (;;) {
      // Lets the page render, so that the next key sees what came before it.
      await new Promise((resolve) => setTimeout(resolve));
      // A key that moves on again holds the rest.
      const act = hold ? undefined : waiting.shift();
      if (!act) return;
      isPlayingOne = true;
      act();
      isPlayingOne = false;
    }
  } finally {
    isReplaying = isPlayingOne = false;
  }
}

/** Holds keys until the returned function says whether their trial came. A later hold takes over from this one. */
export function holdInput(): (hasArrived: boolean) => void {
  const own = (hold = {});
  return (hasArrived) => {
    if (hold !== own) return;
    hold = undefined;
    if (!hasArrived) ignoreTyping();
    void replay();
  };
}

/** Ignores the keys that are held, and those that follow without a pause. `keys` are the ones that began it. */
export function ignoreTyping(...keys: string[]): void {
  const isInText = keys.some((key) => OPENS_FIELD.test(key));
  ignoreUntil = isInText ? Infinity : Math.max(ignoreUntil, performance.now() + PAUSE_MS);
  hasJustArrived = false;
}

/** For a click on another trial, which overtakes the one that the keys were meant for. */
export function forgetHeldInput(): void {
  if (waiting.length) ignoreTyping();
  waiting = [];
  takeLoneKey();
}

function takeLoneKey(): KeyboardEvent | undefined {
  const { event, timer } = lone ?? {};
  clearTimeout(timer);
  lone = undefined;
  return event;
}

function listenAgain(): void {
  ignoreUntil = 0;
  hasJustArrived = false;
  const event = takeLoneKey();
  if (event) inTurn(() => playKey(event));
}

export function isField(target: unknown): target is HTMLElement {
  return target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type !== 'checkbox');
}

/** A made-up key event types nothing, so where an earlier key has opened a field, its text is put in. */
function playKey({ key, shiftKey, altKey, ctrlKey }: KeyboardEvent): void {
  const target = document.activeElement ?? document.body;
  const event = new KeyboardEvent('keydown', { key, shiftKey, altKey, ctrlKey, bubbles: true, cancelable: true });
  if (!target.dispatchEvent(event) || !isField(target)) return;
  if (key === 'Backspace') document.execCommand('delete');
  else if (key.length === 1) document.execCommand('insertText', false, key);
}

/** Control with Alt is AltGr, which many layouts need for a bracket. */
function isPlainKey({ key, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return (
    !metaKey && (!ctrlKey || altKey) && /^(?:.|Enter|Escape|Backspace|Page(?:Up|Down)|Arrow(?:Up|Down))$/.test(key)
  );
}

/** Whether the key is taken out of the page, as part of typing whose beginning was lost. */
function isIgnored(event: KeyboardEvent, onIgnored: (needsEscape: boolean) => void): boolean {
  const { key, target } = event;
  if ((performance.now() >= ignoreUntil && !lone) || (hasJustArrived && isPlayingOne)) return false;
  if (key === 'Escape' || isField(target)) listenAgain();
  if (!ignoreUntil || (HARMLESS.test(key) && !lone)) return false;
  if (hasJustArrived && !lone) {
    lone = { event, timer: window.setTimeout(listenAgain, AFTER_FOCUS_MS) };
    return true;
  }
  ignoreTyping(takeLoneKey()?.key ?? '', key);
  if (key === 'Enter') ignoreUntil = 0;
  onIgnored(ignoreUntil === Infinity);
  return true;
}

function onArrival(): void {
  if (performance.now() - lastPointer < PAUSE_MS) return;
  ignoreUntil = performance.now() + AFTER_FOCUS_MS;
  hasJustArrived = true;
}

/** VS Code passes the focus on in two steps, and skips the second if it hears in between that the page had lost it. */
function claimFocus(): void {
  const timer = setTimeout(() => document.hasFocus() || window.focus(), AFTER_FOCUS_MS);
  // Once it has come, it is the reviewer's to move.
  for (const type of ['focus', 'blur']) window.addEventListener(type, () => clearTimeout(timer), { once: true });
}

/** Listens before all else. */
export function guardKeys(onIgnored: (needsEscape: boolean) => void): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isPlainKey(event) || event.isComposing) return;
    if (!isIgnored(event, onIgnored)) {
      if (!mustWait()) return;
      if (!event.repeat) waiting.push(() => playKey(event));
    }
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onPointerDown = (): void => {
    lastPointer = performance.now();
    listenAgain();
  };
  window.addEventListener('keydown', onKeyDown, true);
  window.addEventListener('pointerdown', onPointerDown, true);
  window.addEventListener('focus', onArrival);
  onNotice(({ type }) => type === 'revealed' && claimFocus());
  onArrival();
}
