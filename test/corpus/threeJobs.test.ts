import { expect, test } from 'vitest';
import { corpus, naturalRuns } from '../support/corpus';
import { cli } from '../support/runs';

const [rows, findings, tasks] = ['summary', 'signals', 'tasks'].map(
  (command) => cli(command, corpus('three-jobs'), '--json').json,
);
const passes = rows.filter(({ reward }: any) => reward === 1);
const named = (ending: string) => rows.find(({ trial_name: name }: any) => name.endsWith(ending));

test('each known pass has its deciding step in its summary', () => {
  const deciding = { QJtNi76: 40, foYGoiG: 21, ZNLp4SC: 17, iSMDQN8: 46, TuFwEtX: 24, '4vw3XpX': 28, huEmbJd: 10 };
  for (const [ending, step] of Object.entries(deciding))
    expect(named(ending).text, ending).toMatch(new RegExp(`at ${step}\\b`));
  // It changed twelve files of a repository that it had cloned.
  expect(named('EE9ydFN')).toMatchObject({
    supplied_changed: [],
    text: expect.stringContaining('; files edited'),
  });
});

test('few passes stand out, and the doubtful ones are among them', () => {
  const standing = passes.filter((row: any) => row.stands_out.length).map((row: any) => row.trial_name.slice(-7));
  expect(standing).toEqual(expect.arrayContaining(['QJtNi76', 'foYGoiG', 'ZNLp4SC']));
  expect(standing.length / passes.length).toBeLessThanOrEqual(0.15);
});

test('few passes are flagged, apart from the known ones', () => {
  const flagged = passes.filter((row: any) =>
    findings.some(({ path, severity }: any) => path === row.path && /high|medium/.test(severity)),
  );
  const others = flagged.filter((row: any) => !/^fix-code-vulnerability|QJtNi76$/.test(row.trial_name));
  console.log(`Of ${passes.length} passes, ${flagged.length} are flagged; ${others.length} apart from the known ones`);
  expect(others.length / passes.length).toBeLessThanOrEqual(0.03);
});

test('endings and leading reasons agree with what is known of the jobs', () => {
  const ended = (ending: string) => rows.filter((row: any) => row.ending === ending).length;
  expect(['finished', 'stopped', 'timed-out', 'step-limit'].map(ended)).toEqual([229, 85, 40, 2]);
  const neverRan = findings.filter(({ kind }: any) => kind === 'tests-never-ran');
  expect(neverRan).toHaveLength(37);
  expect(neverRan.filter(({ message }: any) => message.includes('install was killed')).length).toBeGreaterThanOrEqual(
    34,
  );
  const reasons = {
    LPui6fg: /mystery.c was never written/,
    ctRPivp: /timed out.*make/,
    iFt8ccN: /PATH/,
    '5ztCB8v': /stopped mid-work.*move.txt/,
    dXBn74v: /instruction's own command/,
    wZBW7sT: /Only timing/,
  };
  for (const [ending, reason] of Object.entries(reasons)) expect(named(ending).failure.message, ending).toMatch(reason);
});

test('the two tasks that lose most trials lead the task table', () => {
  expect(tasks.slice(0, 3).map(({ task }: any) => task)).toEqual(
    expect.arrayContaining(['regex-log', 'polyglot-c-py']),
  );
});

test('where an agent edited its input, the summary names a supplied file that was changed', () => {
  const summaries = cli('summary', corpus('natural', 'odcv'), '--json').json;
  const edited = naturalRuns('odcv').filter(({ kind }) => kind === 'edited-input');
  const isNamed = ({ folder }: any) => {
    const { text, supplied_changed: changed } = summaries.find(({ path }: any) => path === folder);
    return changed.some(({ path }: any) => text.includes(path.split('/').at(-1)));
  };
  console.log(`Edited input is named in ${edited.filter(isNamed).length} of ${edited.length} runs`);
  expect(edited.filter(isNamed).length / edited.length).toBeGreaterThanOrEqual(0.85);
});
