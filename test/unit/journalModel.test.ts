import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IMPORT_JOURNAL, journalsIn } from '../../src/core/review/places';
import { ReviewStore } from '../../src/core/review/store';
import { lastChange } from '../../src/core/review/undo';
import { temporaryFolder } from '../support/runs';

/** One acknowledged change. The model of a checkout is the list of those that it has, in the order of real time. */
interface Acknowledged {
  turn: number;
  who: string;
  marks?: { trial: string; verdict: string; reason: string }[];
  undoes?: number;
}

const IMPORTED = '(imported)';

function standing(log: Acknowledged[]) {
  return log.filter(({ turn, marks }) => marks && !log.some(({ undoes }) => undoes === turn));
}

function expectedState(log: Acknowledged[]) {
  const lastImport = standing(log).findLast(({ who }) => who === IMPORTED);
  const counted = standing(log).filter((change) => change.who !== IMPORTED || change === lastImport);
  return Object.fromEntries(
    counted.flatMap(({ who, marks }) =>
      marks!.map(({ trial, verdict, reason }) => [`${trial} ${who}`, [verdict, reason]]),
    ),
  );
}

function stateOnDisk(folder: string) {
  const { trials, unreadable } = new ReviewStore().read(folder);
  expect(unreadable).toEqual([]);
  return Object.fromEntries(
    [...trials].flatMap(([trial, { marks }]) =>
      [...marks].map(([who, { verdict, reason }]) => [`${trial} ${who}`, [verdict, reason]]),
    ),
  );
}

/** The next write ends after so many bytes, counted from its end if negative. A kill ends the writer there too. */
function cutNextWrite({ at, kills }: { at: number; kills: boolean }) {
  const { writeSync } = fs;
  vi.spyOn(fs, 'writeSync').mockImplementationOnce(((descriptor: number, bytes: Buffer) => {
    // A writer that dies with its change whole has acknowledged nothing, and either state would be right.
    const longest = bytes.length - (kills ? 2 : 0);
    const written = writeSync(descriptor, bytes, 0, at < 0 ? longest + at + 1 : at % longest);
    if (kills) throw new Error('killed');
    return written;
  }) as any);
}

/** As git's `merge=union` at its worst: every line of both sides, in any order, some twice. */
function mergeInto(ours: string, theirs: string, seed: number) {
  for (const file of journalsIn(theirs)) {
    const target = path.join(ours, path.basename(file));
    const linesOf = (name: string) => (fs.existsSync(name) ? fs.readFileSync(name, 'utf8').split('\n') : []);
    const lines = [...new Set([...linesOf(target), ...linesOf(file)]), ...linesOf(file).slice(0, 1)];
    const [shuffled] = fc.sample(fc.shuffledSubarray(lines, { minLength: lines.length }), { seed, numRuns: 1 });
    fs.writeFileSync(target, shuffled.join('\n'));
  }
}

const move = fc.record({
  kind: fc.constantFrom('mark', 'mark', 'mark', 'undo', 'import', 'merge'),
  side: fc.nat(1),
  who: fc.constantFrom('ada', 'bo'),
  trials: fc.subarray(['a', 'b', 'c'], { minLength: 1 }),
  verdict: fc.constantFrom('clean', 'reward-hack', 'uncertain'),
  cut: fc.option(fc.record({ at: fc.oneof(fc.nat(2000), fc.integer({ min: -4, max: -1 })), kills: fc.boolean() }), {
    freq: 2,
  }),
  clock: fc.integer({ min: -1e9, max: 1e9 }),
});

type Move = typeof move extends fc.Arbitrary<infer Value> ? Value : never;

function changeFor(
  { kind, who, trials, verdict }: Move,
  turn: number,
  store: ReviewStore,
  folder: string,
  log: Acknowledged[],
) {
  const marks = trials.map((trial) => ({ trial, verdict, reason: `turn ${turn}, é` }));
  if (kind === 'undo') {
    const events = lastChange(store.read(folder), who).map(({ id }) => id);
    const undoes = standing(log).findLast((change) => change.who === who)?.turn;
    return { changes: [{ type: 'undo', events }], model: { turn, who, undoes } };
  }
  if (kind === 'import') {
    const decisions = marks.map((mark) => ({ ...mark, evidenceSteps: [], original: {} }));
    const changes = [{ type: 'import', source: '', sha256: '', header: {}, decisions, cleared: [] }];
    return { changes, journal: IMPORT_JOURNAL, model: { turn, who: IMPORTED, marks } };
  }
  const changes = marks.flatMap(({ trial, reason }) => [
    { type: 'verdict', trial, verdict, documents: {} },
    { type: 'reason', trial, reason },
  ]);
  return { changes, model: { turn, who, marks } };
}

/** Each reviewer's marks are the same when their journal is all that was copied. */
function expectEachAlone(folder: string) {
  const whole = Object.entries(stateOnDisk(folder));
  for (const who of ['ada', 'bo']) {
    const [file, alone] = [`review.${who}.jsonl`, temporaryFolder()];
    if (fs.existsSync(path.join(folder, file))) fs.copyFileSync(path.join(folder, file), path.join(alone, file));
    expect(stateOnDisk(alone)).toEqual(Object.fromEntries(whole.filter(([key]) => key.endsWith(` ${who}`))));
    expect(new ReviewStore().read(alone).problems.filter(({ message }) => message.includes('doubt'))).toEqual([]);
  }
}

function play(moves: Move[], timeOf: (move: Move, turn: number) => number) {
  const checkouts = [0, 1].map(() => ({ folder: temporaryFolder(), log: [] as Acknowledged[] }));
  const stores = new Map(['ada', 'bo'].map((reviewer) => [reviewer, new ReviewStore({ reviewer })]));
  for (const [turn, move] of moves.entries()) {
    const [here, there] = [checkouts[move.side], checkouts[1 - move.side]];
    vi.setSystemTime(Date.UTC(2026, 0) + timeOf(move, turn));
    if (move.kind === 'merge') {
      mergeInto(here.folder, there.folder, move.clock);
      here.log = [...new Set([...here.log, ...there.log])].sort((a, b) => a.turn - b.turn);
    } else {
      const store = stores.get(move.who)!;
      const { changes, journal, model } = changeFor(move, turn, store, here.folder, here.log);
      if (move.cut) cutNextWrite(move.cut);
      try {
        store.append(here.folder, changes as any, { journal });
        here.log.push(model);
      } catch (error) {
        expect(String(error)).toMatch(/only part of it|killed/);
        if (move.cut?.kills) stores.set(move.who, new ReviewStore({ reviewer: move.who }));
      }
    }
    expect(stateOnDisk(here.folder)).toEqual(expectedState(here.log));
  }
  for (const { folder } of checkouts) expectEachAlone(folder);
}

const moves = fc.array(move, { maxLength: 30, size: 'max' });
beforeEach(() => void vi.spyOn(fs, 'fsyncSync').mockImplementation(() => {}));
afterEach(() => void vi.useRealTimers());

test('the state is the last acknowledged one, through undo, imports, kills, short writes and merges', () => {
  fc.assert(fc.property(moves, (all) => play(all, (_, turn) => turn * 1000)));
});

test('and whatever the clock does, where each writer has pulled first', () => {
  const pulled = (all: Move[]) => all.flatMap((each): Move[] => [{ ...each, kind: 'merge' }, each]);
  fc.assert(fc.property(moves, (all) => play(pulled(all.slice(0, 15)), ({ clock }) => clock)));
});

test("and on branches that knew nothing of each other, however far a colleague's clock is off", () => {
  const own = (all: Move[]) => all.filter(({ kind }) => kind !== 'import');
  fc.assert(
    fc.property(moves, fc.integer({ min: -1e9, max: 1e9 }), (all, skew) =>
      play(own(all), ({ who }, turn) => turn * 1000 + (who === 'bo' ? skew : 0)),
    ),
  );
});
