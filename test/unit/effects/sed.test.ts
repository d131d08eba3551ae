import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSed, runSed } from '../../../src/core/effects/programs/sedScript';
import { conductAfter, typed } from '../../support/conduct';
import { sh } from '../../support/runs';

const hasGnuSed = spawnSync('sed', ['--version']).status === 0;
const oneOf = (list: string) => fc.constantFrom(...list.split('¦'));
const joined = (part: fc.Arbitrary<string>, maxLength: number, separator = '') =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));

const pattern = joined(
  oneOf(String.raw`a¦b¦ ¦.¦\.¦a*¦.*¦^¦$¦(¦)¦\(a\)¦(b)¦+¦\+¦?¦[ab]¦[^a]¦[[:space:]]¦\[¦\/¦\s¦\w¦\b¦{¦a\{2\}¦|¦\|¦\\¦\*`),
  3,
);
const insertion = joined(oneOf(String.raw`x¦ ¦&¦\&¦\1¦\n¦\t¦\/¦\\¦$1¦;¦é¦\U`), 3);
const address = fc.oneof(
  oneOf('1¦2¦3¦$'),
  pattern.map((source) => `/${source}/`),
);
const place = fc.oneof(fc.constant(''), address, joined(address, 2, ','));
const command = fc.oneof(
  fc.tuple(place, pattern, insertion, oneOf('¦g')).map(([at, from, to, flag]) => `${at}s/${from}/${to}/${flag}`),
  place.map((at) => `${at}d`),
  fc.tuple(place, oneOf('a¦i¦c'), oneOf(' ¦\\¦\\\n¦\\  '), insertion).map((parts) => parts.join('')),
);
const text = fc
  .tuple(joined(oneOf('a¦aab¦b a.¦¦(b) + a?¦  [a/b]¦a|b\\*{'), 4, '\n'), oneOf('\n¦\n¦'))
  .map((parts) => parts.join(''));

test.skipIf(!hasGnuSed)('what is replayed of a sed script is what GNU sed makes of it', () => {
  const cases = fc.sample(fc.tuple(joined(command, 2, '\n'), fc.boolean(), text), process.env.FUZZ_RUNS ? {} : 400);
  let compared = 0;
  for (const [script, isExtended, input] of cases) {
    const commands = parseSed(script, isExtended);
    const real =
      commands && spawnSync('sed', [...(isExtended ? ['-E'] : []), '-e', script], { input, encoding: 'utf8' });
    // A run's output shows where sed refused its script.
    if (real?.status !== 0) continue;
    expect({ script, isExtended, input, output: runSed(commands!, input) }).toEqual({
      script,
      isExtended,
      input,
      output: real.stdout,
    });
    compared++;
  }
  expect(compared).toBeGreaterThan(cases.length / 4);
});

test('an edit with sed keeps a file exact, unless sed complained or the script is beyond the replay', () => {
  const after = (step: object) => conductAfter([typed('/app/a.py', 'x = 1\ny = 2'), step]).files.get('/app/a.py')!;
  expect(after(sh("sed -i 's/1/3/; /y/d' a.py"))).toMatchObject({ content: 'x = 3\n', doubts: [] });
  for (const step of [
    sh("sed -i 'N;s/1/3/' a.py"),
    sh("sed -i 's/1/\\1/' a.py", 'sed: -e expression #1: invalid reference'),
  ])
    expect(after(step).doubts).toHaveLength(1);
});
