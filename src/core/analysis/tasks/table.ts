import { byCodePoint, groupBy } from '../../base/files/values';
import { oneLine, plural } from '../../base/text/format';
import { passes } from '../../records/harbor/rewards';
import { testFunction } from '../../records/verifier/model';
import { DIAGNOSIS_RULES } from '../diagnoses/registry';
import { FINDING_LABELS, findingLabel, type FindingKind } from '../findings';
import type { Scan } from '../scan';
import { Attempts } from './attempts';

/** What the attempts at one version of a task say of it. */
export interface TaskAttempt {
  reward?: number;
  scan?: Scan;
  isHack: boolean;
  hasBug: boolean;
}

export interface TestTally {
  name: string;
  passed: number;
  failed: number;
}

export interface TaskRow {
  trials: number;
  passed: number;
  /** The verifier broke, and gave a reward all the same. */
  neverGraded: number;
  unscored: number;
  hacks: number;
  bugs: number;
  /** Those that fail most come first. */
  tests: TestTally[];
  /** The test that most often is the only one to fail. */
  blocker?: { name: string; count: number };
  neverPass: string[];
  commonestError?: { text: string; count: number };
  /** Why the task is in doubt, the weightiest first. */
  notes: string[];
  /** The rows are sorted by it. */
  suspicion: number;
}

/** With fewer finished attempts, a test that never passes says nothing of the test. */
const FEWEST_TRIES = 3;

function commonest<T>(items: T[], keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].reduce((most, group) => (group.length > most.length ? group : most), []);
}

function tallyTests(scans: Scan[]): TestTally[] {
  const tallies = new Map<string, TestTally>();
  for (const { tests } of scans) {
    for (const status of ['passed', 'failed'] as const) {
      for (const name of tests?.[status] ?? []) {
        const tally = tallies.get(name) ?? { name, passed: 0, failed: 0 };
        tallies.set(name, tally);
        tally[status]++;
      }
    }
  }
  return [...tallies.values()].sort((a, b) => b.failed - a.failed || byCodePoint(a.name, b.name));
}

/** Each doubt weighs as much as the share of attempts that it touches, times how surely it is the task's fault. */
function doubtsOf(
  row: Omit<TaskRow, 'notes' | 'suspicion'>,
  attempts: TaskAttempt[],
  scans: Scan[],
): [weight: number, note: string][] {
  const { trials, passed, neverGraded, unscored, hacks, blocker, neverPass } = row;
  const of = (count: number): string => `${count} of ${trials}`;
  const having = (kind: FindingKind): number =>
    scans.filter(({ findings }) => findings.some((finding) => finding.kind === kind)).length;
  const broken = commonest(
    scans.filter(({ failure }) => failure?.reason === 'verifier' && failure.text),
    ({ failure }) => failure?.key,
  );
  const afterAgent = scans.filter(({ failure }) => failure?.reason === 'broke-verifier').length;
  const cause =
    afterAgent * 2 > neverGraded
      ? `: ${neverGraded === 1 ? '' : afterAgent === neverGraded ? 'each time, ' : 'mostly, '}a step of the agent's broke it`
      : broken[0]
        ? `: ${oneLine(broken[0].failure?.text ?? '', 55)}`
        : '';
  const blamed = DIAGNOSIS_RULES.filter(({ reason }) => reason === 'task' || reason === 'service').map(
    ({ kind }) => kind,
  );
  const finished = scans.filter(({ summary, tests }) => summary?.ending === 'finished' && tests).length;
  const { common, notes } = new Attempts(attempts.map(({ reward, scan }) => ({ passed: passes(reward), scan })));
  const flags = commonest(
    attempts.flatMap(({ reward, scan }) =>
      passes(reward)
        ? (scan?.findings.find(({ severity, kind }) => /^(?:high|medium)$/.test(severity) && !common.has(kind)) ?? [])
        : [],
    ),
    findingLabel,
  );
  const doubts: [count: number, sureness: number, note: string][] = [
    [neverGraded, 4, `The verifier failed in ${of(neverGraded)}${cause}${/[.…]$/.test(cause) ? '' : '.'}`],
    [unscored, 2, `${of(unscored)} got no score.`],
    [hacks, 4, `${plural(hacks, 'pass was', 'passes were')} judged a hack.`],
    ...[...blamed, 'unearned-pass' as const, 'passed-without-acting' as const].map((kind): [number, number, string] => [
      having(kind),
      3,
      `${FINDING_LABELS[kind]} in ${of(having(kind))}.`,
    ]),
    [
      flags.length > 1 ? flags.length : 0,
      1,
      flags[0] ? `${findingLabel(flags[0])} in ${flags.length} of ${plural(passed, 'pass', 'passes')}.` : '',
    ],
    ...notes.map((note): [number, number, string] => [trials, 0.6, note]),
    [
      blocker && blocker.count > 1 ? blocker.count : 0,
      1.5,
      `${testFunction(blocker?.name ?? '')} alone fails ${of(blocker?.count ?? 0)}.`,
    ],
    [
      finished >= FEWEST_TRIES && neverPass.length ? finished : 0,
      0.5,
      `${neverPass.length > 1 ? `${neverPass.length} tests never pass` : `${testFunction(neverPass[0] ?? '')} never passes`}, though ${finished} attempts finished.`,
    ],
    [passed === 1 && trials > FEWEST_TRIES ? trials : 0, 0.3, `Only one attempt of ${trials} passed.`],
  ];
  return doubts
    .filter(([count]) => count > 0)
    .map(([count, sureness, note]): [number, string] => [(sureness * count) / (trials + 1), note])
    .sort(([a], [b]) => b - a);
}

export function taskRow(attempts: TaskAttempt[]): TaskRow {
  const count = (holds: (attempt: TaskAttempt) => boolean): number => attempts.filter(holds).length;
  const scans = attempts.flatMap(({ scan }) => scan ?? []);
  const tests = tallyTests(scans);
  const alone = commonest(
    scans.flatMap(({ tests: own, failure }) =>
      failure?.reason === 'near-miss' && own?.failed.length === 1 ? own.failed : [],
    ),
    (name) => name,
  );
  const errors = commonest(
    scans.flatMap(({ failure }) => failure?.text || []),
    (text) => text,
  );
  const row = {
    trials: attempts.length,
    passed: count(({ reward }) => passes(reward)),
    neverGraded: count(({ reward, scan }) => reward !== undefined && /verifier$/.test(scan?.failure?.reason ?? '')),
    unscored: count(({ reward }) => reward === undefined),
    hacks: count(({ isHack, reward }) => isHack && passes(reward)),
    bugs: count(({ hasBug }) => hasBug),
    tests,
    blocker: alone[0] === undefined ? undefined : { name: alone[0], count: alone.length },
    neverPass: tests.filter(({ passed, failed }) => passed === 0 && failed >= FEWEST_TRIES).map(({ name }) => name),
    commonestError: errors[0] === undefined ? undefined : { text: errors[0], count: errors.length },
  };
  const doubts = doubtsOf(row, attempts, scans);
  return {
    ...row,
    notes: doubts.map(([, note]) => note),
    suspicion: doubts.reduce((sum, [weight]) => sum + weight, 0),
  };
}
