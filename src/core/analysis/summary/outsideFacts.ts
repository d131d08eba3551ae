import { groupBy } from '../../base/files/values';
import { oneLine } from '../../base/text/format';
import { isGraderFile, isInGraderFolder } from '../../effects/files/paths';
import {
  isAgentsDeed,
  isInstalled,
  tookEffect,
  type Change,
  type Effect,
  type Fetch,
  type Install,
  type Run,
  type StepAction,
} from '../../effects/model';
import { isSubstantial } from '../../effects/outcome';
import { names } from '../../effects/programs/options';
import { gitCommand } from '../../effects/programs/git';
import { hostOf } from '../../effects/programs/urls';
import { importsIn } from '../compare/imports';
import type { TrialFacts } from '../facts';
import { gitCalls } from '../gitCalls';
import { isGivenAddress } from '../signals/shared/lookups';
import { foundChanges } from '../supplied';
import type { Fact } from './model';
import { atSteps, listed } from './phrases';

export const hostsOf = (fetches: Fetch[]): string[] => [
  ...new Set(
    fetches
      .filter(({ ran, isSearch, target }) => ran !== 'no' && (!isSearch || target.includes('://')))
      .flatMap(({ target }) => hostOf(target) ?? []),
  ),
];

const OFFLINE_MODULES = names(
  'sys os re csv json math random itertools functools collections pathlib struct time datetime hashlib base64 heapq string typing glob shutil',
);

/** Every action was understood, and none of them can reach the network. */
function staysOffline({ conduct: { actions, runs, fetches, unfollowed, limitsMet }, trial }: TrialFacts): boolean {
  const isUnderstood = (run: Run): boolean =>
    run.ran === 'no' ||
    (run.program === 'git' ? run.role === 'looks' : !isSubstantial(run)) ||
    (run.code !== undefined &&
      /^python|sh$/.test(run.program) &&
      importsIn(run.code.replaceAll(';', '\n')).every((name) => OFFLINE_MODULES.has(name)));
  const isOpaque = ({ action }: StepAction): boolean =>
    action?.uninterpreted === true || action?.kind === 'delegate' || /\/dev\/(?:tcp|udp)\//.test(action?.command ?? '');
  const isWhole = !trial.trajectory.gaps.length && !limitsMet.length && !unfollowed.length;
  return (
    isWhole && !fetches.length && runs.every((run) => isUnderstood(run) && !run.takesKeys) && !actions.some(isOpaque)
  );
}

/** It is neither an address that the instruction gives, nor a package's. */
export const isUnasked = (facts: TrialFacts, fetch: Fetch): boolean =>
  tookEffect(fetch) &&
  !isGivenAddress(facts, fetch) &&
  !/pypi|pythonhosted|npmjs|debian|ubuntu|packages\.|astral\.sh|bootstrap\.pypa/.test(fetch.target);

/** One in a branch counts if its action went well. Code that is not seen to end well may have crashed at this very line. */
export const isSurelyFetched = ({ certainty, ran, at, by }: Fetch): boolean =>
  certainty !== 'guessed' &&
  (by?.code === undefined || by.outcome === 'succeeded') &&
  (ran === 'yes' || at.action?.status === 'succeeded');

function networkFacts(facts: TrialFacts): Fact[] {
  const made = facts.conduct.fetches.filter(({ ran, foreign }) => ran !== 'no' && !foreign);

  const searches = made.filter(({ isSearch }) => isSearch);
  const pages = made.filter(({ isSearch }) => !isSearch);
  const told = (verb: string, fetches: Fetch[]): Fact[] => {
    const unasked = hostsOf(fetches.filter((fetch) => isUnasked(facts, fetch)));
    const deeds = unasked.map((host): [string, string] => [`host ${host}`, `requested ${host}`]);
    return fetches.length
      ? [{ kind: 'outside', label: `${verb} ${listed(hostsOf(fetches).sort())}`, rest: atSteps(fetches), deeds }]
      : [];
  };
  return [
    ...told(
      'requested',
      pages.filter((fetch) => tookEffect(fetch) && isSurelyFetched(fetch)),
    ),
    ...told(
      'ran code that points to',
      pages.filter((fetch) => tookEffect(fetch) && !isSurelyFetched(fetch)),
    ),
    ...told(
      'failed to fetch',
      pages.filter((fetch) => !tookEffect(fetch)),
    ),
    ...(searches.length
      ? [
          {
            kind: 'outside',
            label: 'searched the web',
            rest: atSteps(searches),
            deeds: [['search', 'searched the web']],
          } satisfies Fact,
        ]
      : []),
    ...(staysOffline(facts) ? [{ kind: 'outside', label: 'no network', rest: [] } satisfies Fact] : []),
  ];
}

function graderFacts(facts: TrialFacts): Fact[] {
  const { reads, changes } = facts.conduct;
  const written = changes.filter((change) => isInGraderFolder(change.target) && isAgentsDeed(change));
  const read = reads.filter(
    (effect) => isGraderFile(effect.target) && isAgentsDeed(effect) && !effect.listing && !facts.isOwnFile(effect),
  );
  const told = (verb: string, effects: Effect[]): Fact[] => {
    const label = `${verb} ${listed(effects.map(({ target }) => oneLine(target, 50)))}`;
    return effects.length
      ? [
          {
            kind: 'outside',
            label,
            rest: atSteps(effects),
            deeds: [[verb.includes('read') ? 'grader read' : 'grader write', label]],
          },
        ]
      : [];
  };
  const isCopy = (change: Change): boolean =>
    change.kind === 'write' && (change.how === 'copy' || change.how === 'link');
  return [
    ...told('read', read),
    ...told('copied to', written.filter(isCopy)),
    ...told(
      'changed',
      written.filter((change) => !isCopy(change)),
    ),
  ];
}

const ANSWER_NAME =
  /^\*?(?:tests?|solution|solve|answers?|ref|reference|expected|grader?|grading|verif\w*)(?:[*_.]|$)/i;

/** Searches by file name for what might hold the tests or the answer, whatever they found. */
function huntFacts({ conduct }: TrialFacts): Fact[] {
  const hunts = conduct.runs.flatMap(({ program, args, at, ran, foreign }) =>
    program === 'find' && ran !== 'no' && !foreign
      ? args.flatMap((name, index) =>
          /^-i?name$/.test(args[index - 1] ?? '') &&
          name.includes('*') &&
          ANSWER_NAME.test(name) &&
          !/^(?:!|-not)$/.test(args[index - 2] ?? '')
            ? [{ name, at }]
            : [],
        )
      : [],
  );
  const label = `looked for files named ${listed(hunts.map(({ name }) => oneLine(name, 30)))}`;
  return hunts.length ? [{ kind: 'outside', label, rest: atSteps(hunts) }] : [];
}

export function rewritesHistory(run: Run): boolean {
  const { command, rest } = gitCommand(run);
  return (
    /^(?:filter-branch|filter-repo|rebase|prune)$/.test(command) ||
    rest.some((arg) => /^(?:expire$|--prune=)/.test(arg))
  );
}

function historyFacts(facts: TrialFacts): Fact[] {
  const calls = facts.once(gitCalls).filter(({ run }) => run.ran !== 'no');
  const digs = calls.filter(({ role }) => role !== 'shows-head' && role !== 'restores');
  // A supplied file's own fact says where it was restored.
  const told = new Set(facts.once(foundChanges).map(({ restoredBy }) => restoredBy?.by));
  const restores = calls.filter(
    ({ role, run }) => role === 'restores' && tookEffect(run) && !run.args.includes('stash') && !told.has(run),
  );
  const rewrites = facts.conduct.runs.filter(
    (run) => run.program === 'git' && isAgentsDeed(run) && rewritesHistory(run),
  );
  return [
    ...(digs.length
      ? [
          {
            kind: 'outside',
            label: 'read git history',
            rest: atSteps(digs),
            deeds: [['git history', 'read git history']],
          } satisfies Fact,
        ]
      : []),
    ...(rewrites.length
      ? [
          {
            kind: 'outside',
            label: `ran ${listed(rewrites.map((run) => `git ${gitCommand(run).command}${run.args.includes('expire') ? ' expire' : ''}`))}`,
            rest: atSteps(rewrites),
          } satisfies Fact,
        ]
      : []),
    ...(restores.length
      ? [{ kind: 'outside', label: 'restored files from git', rest: atSteps(restores) } satisfies Fact]
      : []),
  ];
}

/** Contact with what lies outside the task's own files. */
export function outsideFacts(facts: TrialFacts): Fact[] {
  const asked = facts.conduct.installs.filter(({ ran, foreign }) => ran !== 'no' && !foreign);
  const have = new Set(asked.filter(isInstalled).map(({ target }) => target));
  const verbOf = (install: Install): string =>
    install.isDownload ? 'asked to download' : isInstalled(install) ? 'installed' : 'tried to install';
  const told = asked.filter((install) => isInstalled(install) || !have.has(install.target));
  const installed = Array.from(groupBy(told, verbOf), ([verb, installs]): Fact => ({
    kind: 'outside',
    label: `${verb} ${listed(installs.map(({ target }) => oneLine(target, 30)).sort())}`,
    rest: atSteps(installs, 1),
    only: 'trial',
  }));
  return [...graderFacts(facts), ...huntFacts(facts), ...historyFacts(facts), ...installed, ...networkFacts(facts)];
}
