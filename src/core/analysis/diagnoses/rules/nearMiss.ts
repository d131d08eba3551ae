import { oneLine } from '../../../base/text/format';
import { withoutColours } from '../../../base/text/terminal';
import { passes } from '../../../records/harbor/rewards';
import { testFunction, type TestResult } from '../../../records/verifier/model';
import { diagnosis, type Rule } from '../../rule';
import { missingDeliverables, testCounts } from '../failures';

const COMPARISON =
  /^(?:AssertionError: )?assert (\d[\d.]*(?:e[-+]?\d+)?) [<>]=? \(?(\d[\d.]*(?:e[-+]?\d+)?)(?: \* (\d[\d.]*))?\)?$/m;
const ABOUT_TIME = /time|second|speed|fast|slow|latency|\bms\b|perf/i;
/** A program that crashes is not nearly right. */
const CRASHED = /\bcrash|Segmentation fault|returncode=-\d|assert -\d+ == 0/i;
const MANY_FAILED = /^=+ (?:[2-9]|\d{2,}) failed\b/m;
const NARROW = 0.1;
const MANY_TESTS = 5;

/** By how much a timing assertion missed, as a share of its bound. */
function marginOf({ name, assertion = '' }: TestResult): number {
  const [, left, right, factor = '1'] = COMPARISON.exec(withoutColours(assertion)) ?? [];
  const bound = Number(right) * Number(factor);
  return left && ABOUT_TIME.test(`${name} ${assertion}`) ? Math.abs(Number(left) - bound) / bound : Infinity;
}

export const nearMiss: Rule = {
  kind: 'near-miss',
  about: 'One test of five or more failed, without a crash, or only timing tests did, by under 10%.',
  reason: 'near-miss',
  check(facts) {
    const { passed, failed: count, total } = testCounts(facts);
    const failed = facts.verifiers.flatMap(({ tests }) => tests.filter(({ status }) => status === 'failed'));
    const [first] = failed;
    if (passes(facts.reward) || !first) return [];
    // A report may give one assertion for all of a test's parameters. The log has each.
    const logged = facts.verifiers.flatMap(({ log = '' }) =>
      Array.from(withoutColours(log).matchAll(/^E {1,12}(assert [^\n]{1,200})$/gm), ([, assertion]) => ({
        ...first,
        assertion,
      })),
    );
    const margin = [...failed, ...logged].reduce((widest, test) => Math.max(widest, marginOf(test)), 0);
    if (margin < NARROW)
      return [
        diagnosis(
          `Only timing failed, by at most ${(Math.ceil(margin * 1000) / 10).toFixed(1)}%.`,
          [],
          first.assertion ?? '',
        ),
      ];
    // Likewise, it may count a test once, however many of its parameters failed.
    const manyFailed = facts.verifiers.some(({ log = '' }) => MANY_FAILED.test(withoutColours(log.slice(-2000))));
    const isNear =
      count === 1 &&
      !manyFailed &&
      !CRASHED.test(first.assertion ?? '') &&
      passed >= MANY_TESTS - 1 &&
      /^(?:finished|unknown)$/.test(facts.ending.ending) &&
      !facts.once(missingDeliverables).length;
    return isNear
      ? [
          diagnosis(
            `Only ${oneLine(testFunction(first.name), 80)} failed, of ${total} tests.`,
            [],
            first.assertion ?? '',
          ),
        ]
      : [];
  },
};
