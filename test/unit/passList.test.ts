// @vitest-environment happy-dom
import { h, render } from 'preact';
import { useState } from 'preact/hooks';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { listenForKeys } from '../../webview/controls/keys';
import { Passes } from '../../webview/job/passes/Passes';

const { writes, list, answers } = vi.hoisted(() => ({
  writes: [] as string[],
  list: {
    tasks: {} as Record<string, string[]>,
    verdicts: {} as Record<string, string>,
    sameAs: {} as Record<string, string>,
    inView: true,
    rows: [] as any[],
  },
  answers: [] as (() => void)[],
}));

vi.mock('../../webview/controls/VirtualList', () => ({
  VirtualList({ handle, count, keyOf, onRange }: any) {
    handle.current = { isInView: () => list.inView, reveal: () => {} };
    list.rows = Array.from({ length: count }, (_, index) => keyOf(index));
    onRange(0, 2);
    return null;
  },
}));
vi.mock('../../webview/job/passes/Reading', async (original) => ({
  ...(await original<object>()),
  Reading: () => null,
}));
vi.mock('../../webview/shared/host', () => {
  const write = (what: string, answer: unknown) => (
    writes.push(what),
    new Promise((resolve) => answers.push(() => resolve(answer)))
  );
  const rowOf = (address: string) => ({
    trial: { address, verdict: list.verdicts[address] },
    isOrdinary: true,
    sameAs: list.sameAs[address],
  });
  return {
    saved: { get: () => undefined },
    onNotice: () => () => {},
    jobHost: {
      briefs: async ({ wanted }: any) => wanted.map(({ trial }: any) => ({ address: trial, excerpts: [] })),
      passes: async () =>
        JSON.stringify({ groups: Object.entries(list.tasks).map(([task, rows]) => ({ task, rows: rows.map(rowOf) })) }),
      markPasses: ({ addresses, verdict, isBulk }: any) =>
        write(`${addresses} ${verdict}${isBulk ? ' in bulk' : ''}`, 1),
      undo: () => write('undo', { addresses: ['a'] }),
    },
  };
});

function Page({ group }: any) {
  const [selected, onSelect] = useState('');
  return h(Passes, { group, selected, onSelect, onOpen: () => {}, isCovered: false, opened: new Set() });
}

function reload() {
  render(h(Page, { group: { group: 'g', progress: {} } }), document.body);
  return vi.runAllTimersAsync();
}

async function type(keys: string) {
  for (const key of keys) {
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key, shiftKey: key === 'C', bubbles: true }));
    await vi.runAllTimersAsync();
  }
}

async function answer(count = Infinity) {
  while (count-- && answers.length) {
    answers.shift()!();
    await vi.runAllTimersAsync();
  }
}

listenForKeys();
window.dispatchEvent(new Event('pointerdown'));

beforeEach(() => {
  vi.useFakeTimers();
  writes.length = 0;
  answers.length = 0;
  Object.assign(list, { tasks: { t: ['a', 'b', 'c'], u: ['d'], v: ['e'] }, verdicts: {}, sameAs: {}, inView: true });
  return reload().then(() => undefined);
});
afterEach(() => render(null, document.body));

test('a verdict straight after an undo goes to the pass that was undone', async () => {
  await type('hzc');
  await answer();
  expect(writes).toEqual(['a reward-hack', 'undo', 'a clean']);
});

test('every mark leaves the page at once, in its order, and the rest of a task goes as a bulk', async () => {
  await type('chC');
  expect(writes).toEqual(['a clean', 'b reward-hack', 'a,b,c clean in bulk']);
});

test("the selection passes over rows that have anybody's verdict", async () => {
  list.verdicts = { b: 'reward-hack', c: 'clean' };
  await reload();
  await type('cu');
  expect(writes).toEqual(['a clean', 'd uncertain']);
});

test('a row that is out of view takes no verdict', async () => {
  list.inView = false;
  await type('hC');
  expect(writes).toEqual([]);
});

test('a scan sorts only the tasks that the reviewer has not reached, and the selection stays', async () => {
  list.tasks = { v: ['e'], u: ['d'], t: ['c', 'b', 'a'] };
  await reload();
  await type('h');
  expect([list.rows.join(''), writes]).toEqual(['tabcveud', ['a reward-hack']]);
});

test('a bulk takes only the passes whose brief was shown, or is the same as one that was', async () => {
  await type('C');
  expect(writes).toEqual(['a clean in bulk']);
  render(null, document.body);
  list.sameAs = { a: 'x', b: 'y', c: 'x' };
  await reload();
  await type('C');
  expect(writes.at(-1)).toBe('a,c clean in bulk');
});
