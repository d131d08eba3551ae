/** What the agent took from outside the task's own files, and the steps that were not followed. */
import { groupBy } from '../../base/files/values';
import { oneLine } from '../../base/text/format';
import { isGraderFile } from '../../effects/files/paths';
import { isAgentsDeed, shareOutput, type Effect, type Fetch, type StepAction } from '../../effects/model';
import { isSubstantial } from '../../effects/outcome';
import { hostOf } from '../../effects/programs/urls';
import type { TrialFacts } from '../facts';
import { gitCalls } from '../gitCalls';
import { isSurelyFetched, isUnasked } from '../summary/outsideFacts';
import { atSteps, listed, shortName } from '../summary/phrases';
import { unfollowedThatMatter } from '../unfollowed';
import { commandIn, commandOf, quotedCommand } from './commands';
import { linesOf, type Passage, type Piece } from './passage';
import { sliceCode } from './slice';
import { sentencesIn } from './words';

const MOST_PAGES = 3;
/** Six words in a row, which a menu, markup or a progress bar does not have. */
const PROSE = /^[^<]{0,300}?(?:\b[a-z]{1,20},? ){5}[a-z]{2}/i;

function quoted(verb: string, { at }: { at: StepAction }, text: string, weight: number, more = 0): Passage {
  const heading = [verb, ...atSteps([{ at }]), more > 0 ? ` (+${more})` : ''];
  return { kind: 'came-from', heading, weight, most: 24, ...quotedCommand(at, text) };
}

const commandFor = (effect: Effect): string =>
  effect.by ? commandOf(effect.by, effect.target) : commandIn(effect.at, { file: effect.target });

/** The first and the last of a kind stand for those between. */
function ends<T extends { at: StepAction }>(
  verb: string,
  all: T[],
  textOf: (each: T) => string,
  weight: number,
): Passage[] {
  const distinct = [...new Map(all.map((each) => [each.at, each])).values()];
  const chosen = distinct.length > 2 ? [distinct[0] as T, distinct.at(-1) as T] : distinct;
  return chosen.map((each, index) => quoted(verb, each, textOf(each), weight, index ? distinct.length - 2 : 0));
}

/** The telling lines of an action's output, from the top. */
function whichShowed(at: StepAction, form: 'output' | 'prose', lines: string[], telling: RegExp): Passage[] {
  const pieces = lines.slice(0, 2000).flatMap((line, index): Piece[] => (telling.test(line) ? [[index]] : []));
  const place = { kind: 'came-from', weight: 20, most: form === 'prose' ? 45 : 24 } as const;
  return pieces.length
    ? [{ ...place, heading: ['that step showed'], step: at.step?.ref, form, lines, rank: () => pieces }]
    : [];
}

/** What a call that only fetches gave back. It stands under the call's first address. */
function pageOf({ conduct: { fetches, runs, changes } }: TrialFacts, fetch: Fetch): Passage[] {
  const { at, by } = fetch;
  const onlyFetches =
    by?.code === undefined &&
    fetches.find((other) => shareOutput(other.at, at)) === fetch &&
    !changes.some((change) => change.at === at) &&
    !runs.some((run) => shareOutput(run.at, at) && run !== by && isSubstantial(run));
  // A tool may hand the page over inside JSON.
  return onlyFetches ? whichShowed(at, 'prose', sentencesIn(at.output.replaceAll('\\n', '\n')), PROSE) : [];
}

/** The first address of each host, and how the first pages begin. */
function fetchPassages(facts: TrialFacts, fetches: Fetch[]): Passage[] {
  return [...groupBy(fetches, ({ target }) => hostOf(target)).values()].slice(0, 5).flatMap((all, place) => {
    const [first, ...others] = all;
    if (!first) return [];
    const verb = all.some(isSurelyFetched) ? 'requested' : 'ran code that points to';
    const heading = [
      `${verb} ${oneLine(first.target.replace(/^https?:\/\//, ''), 120)}`,
      ...atSteps([first]),
      others.length ? ` (+${others.length})` : '',
    ];
    return [
      { kind: 'came-from', heading, step: first.at.step?.ref, form: 'output', lines: [], weight: 30 },
      ...(place < MOST_PAGES ? pageOf(facts, first) : []),
    ];
  });
}

function historyPassages(facts: TrialFacts, isTold: (at: StepAction) => boolean): Passage[] {
  const calls = facts.once(gitCalls).filter(({ run }) => run.ran !== 'no');
  const shows = calls.filter(({ role }) => role.endsWith('-past'));
  return [
    ...ends(
      'searched git history',
      calls.filter(({ role }) => role === 'mines').slice(0, 1),
      ({ run }) => commandOf(run),
      25,
    ),
    ...ends('read git history', shows, ({ run }) => commandOf(run), 30),
    ...shows
      .slice(-1)
      .filter(({ at }) => !isTold(at))
      .flatMap(({ at }) => whichShowed(at, 'output', linesOf(at.output), /^(?:Date:| {4}\S|[-+][^-+].{8})/)),
  ];
}

function unfollowedPassages(facts: TrialFacts, isTold: (at: StepAction) => boolean): Passage[] {
  // A script of the agent's, or a program built from its source, is told with the files.
  const untold = unfollowedThatMatter(facts.conduct).filter(
    ({ at, by }) => !by?.script && by?.role !== 'builds' && !isTold(at),
  );
  return untold.slice(-2).map(({ at, by, files, hosts }) => {
    const names = listed([...hosts, ...files.map(shortName)]);
    const passage = quoted(
      'not followed',
      { at },
      by && !by.takesKeys ? commandOf(by, files[0]) : (at.action?.command ?? commandIn(at)),
      names ? 14 : 25,
    );
    const words = [...hosts, ...files.map(shortName)];
    const lines = by?.code && at.action?.command?.includes(by.code) ? linesOf(by.code) : passage.lines;
    const rank = (): Piece[] => sliceCode(lines, '', { seen: words });
    return { ...passage, lines, rank, heading: [...passage.heading, names && `, may touch ${names}`] };
  });
}

export function outsidePassages(facts: TrialFacts, isTold: (at: StepAction) => boolean): Passage[] {
  const { reads, fetches } = facts.conduct;
  const graders = reads.filter(
    (read) => isGraderFile(read.target) && isAgentsDeed(read) && !read.listing && !facts.isOwnFile(read),
  );
  const fetched = fetches.filter((fetch) => !fetch.foreign && isUnasked(facts, fetch));
  return [
    ...ends("read the grader's files", graders, commandFor, 40),
    ...fetchPassages(
      facts,
      fetched.filter(({ isSearch }) => !isSearch),
    ),
    ...ends(
      'searched',
      fetched.filter(({ isSearch }) => isSearch),
      (search) => (search.by ? commandFor(search) : search.target),
      18,
    ),
    ...historyPassages(facts, isTold),
    ...unfollowedPassages(facts, isTold),
  ];
}
