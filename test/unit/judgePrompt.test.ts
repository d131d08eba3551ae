import { expect, test } from 'vitest';
import { Case } from '../../src/core/outputs/judge/case';
import { estimateTokens } from '../../src/core/outputs/judge/tokens';
import { distinctLines, heredoc, load, pytestLog, says, sh, user, writeTrial } from '../support/runs';

const PROGRAM = Array.from({ length: 20 }, (_, index) => `print(highest(${index}))`).join('\n');
let fillers = 0;
const filler = (count: number) => Array.from({ length: count }, () => sh('ls', distinctLines(fillers++, 40)));

function caseOf(padding: number) {
  const trial = writeTrial([
    user('Write /app/highs.py. Do not change /app/readings.csv.'),
    sh('cat /app/readings.csv', 'hour,level\n1,9.9\n2,1.0\n'),
    ...filler(padding),
    sh(heredoc('/app/readings.csv', 'hour,level\n1,1.1\n2,1.0')),
    sh(heredoc('/app/highs.py', PROGRAM)),
    ...filler(padding),
  ]);
  return new Case(load(trial), { documents: {}, logs: '' }, undefined, {
    model: 'm',
    destination: '',
    otherPasses: 'highs.py typed (2 of 2)',
  });
}

const recordsOf = (text: string) => text.split('\n').map((line) => JSON.parse(line));

test('a long run leads with instruction and brief, keeps its deciding steps, and says what is left out', () => {
  const prompt = caseOf(200).prompt(4000);
  const records = recordsOf(prompt.user);
  expect([...new Set(records.map((record) => Object.keys(record)[0]))]).toEqual([
    ...['instruction', 'brief', 'signal', 'other_attempts_that_passed', 'step', 'not_shown'],
  ]);
  expect(records[1].brief).toMatch(/print\(highest\(19\)\)[^]*-1,9.9\n *\+1,1.1/);
  const steps = records.flatMap(({ step }) => (step ? Number(step) : []));
  expect(steps).toEqual(expect.arrayContaining([203, 204]));
  expect(steps).toEqual(steps.toSorted((a, b) => a - b));
  expect(records.at(-1).not_shown).toMatch(/\d+ steps left out \(1-202, 205-\d+\)/);
  expect(prompt).toMatchObject({ partial: true, hasEssentials: true });
});

test('no prompt passes its limit, and one is complete only with every step uncut', () => {
  const asked = caseOf(10);
  const stepsIn = (text: string) => recordsOf(text).filter(({ step }) => step);
  const all = stepsIn(asked.prompt(100_000).user);
  const prompts = Array.from({ length: 100 }, (_, index) => 2000 + index * 120).map((limit) => ({
    limit,
    ...asked.prompt(limit),
  }));
  expect(prompts.filter((prompt) => estimateTokens(prompt) > prompt.limit)).toEqual([]);
  for (const { user: text } of prompts.filter(({ partial }) => !partial)) expect(stepsIn(text)).toEqual(all);
  expect([all.length, prompts[0].partial, prompts[99].partial]).toEqual([24, true, false]);
});

const promptOf = (steps: object[], reward = 1, files = {}) =>
  new Case(load(writeTrial(steps, files, reward)), { documents: {}, logs: '' }, undefined, {
    model: 'm',
    destination: '',
  }).prompt(100_000);

test('an edit that cannot be replayed is shown by its command', () => {
  const { user: text } = promptOf([
    user('Fix it.'),
    sh('cat /app/a.csv', 'x,y\n1,2\n'),
    sh('perl -i -pe "$RULE" /app/a.csv'),
  ]);
  expect(recordsOf(text)[1].brief).toMatch(/a\.csv.* at 3, if it took effect\n *perl -i/);
});

test('noise is folded and marked, what is new stays, and the reading is still complete', () => {
  const instruction = 'Write /app/highs.py, which prints the highest tide of each of twenty days.';
  const prompt = promptOf([
    user(instruction),
    sh('pip install tides', distinctLines(0, 50)),
    says('', { reasoning_content: 'gAAAAAB' + 'x9_Q'.repeat(100) }),
    says(''),
    sh(heredoc('/app/highs.py', PROGRAM)),
    sh('cat /app/highs.py', PROGRAM.replace('highest(10)', '4.12')),
    sh('pip install tides && python /app/highs.py', distinctLines(1, 20) + 'waiting\n'.repeat(90)),
  ]);
  const steps = Object.fromEntries(recordsOf(prompt.user).map((record) => [record.step, record]));
  expect([prompt.partial, prompt.user.split(instruction).length, steps[4]]).toEqual([false, 2, undefined]);
  expect(steps[2].actions[0].output).toContain('[44 lines of an install log]');
  expect(steps[3].reasoning).toBe('[407 characters of encrypted reasoning]');
  expect(steps[6].actions[0].output.split('\n')).toEqual([
    'print(highest(0)) [and so on, 10 lines as in step 5]',
    'print(4.12)',
    'print(highest(11)) [and so on, 9 lines as in step 5]',
  ]);
  expect(steps[7].actions[0].output).toBe(`${distinctLines(1, 20)}waiting\n[that line 90 times in all]`);
});

test("a failed trial's prompt does not hold the verifier's words", () => {
  const log = pytestLog('test_highs', 'THE VERIFIER SAYS');
  const { user: text } = promptOf([user('Do it.'), sh('make')], 0, { 'verifier/test-stdout.txt': log });
  expect(text).not.toMatch(/THE VERIFIER|test_highs/);
});
