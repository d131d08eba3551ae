import { asFields, asNumber, isFields, type Fields } from '../../base/files/values';
import { oneLine } from '../../base/text/format';
import { outlineOf } from '../../base/text/outline';

type Entry = [key: string, value: unknown];

/** A kind of setting that makes a run differ from the task as its author set it. */
export interface SettingRule {
  label: string;
  /** Only time or hardware. Many fair runs set these. */
  isRoutine?: true;
  /** What a trial's or a job's config sets of this kind. */
  find(config: Fields, agent: unknown): Entry[];
  /** What it does to the job's score, where that is not plain from its name. */
  consequence?(entries: Entry[]): string;
}

function isSet(value: unknown): boolean {
  if (Array.isArray(value) || isFields(value)) return Object.keys(value).length > 0;
  return value !== undefined && value !== null && value !== '' && value !== false;
}

/** Harbor writes every key, and few are set. Each rule asks for those again. */
const setEntries = new WeakMap<Fields, Entry[]>();

function entriesSetIn(owner: Fields): Entry[] {
  const entries = setEntries.get(owner) ?? Object.entries(owner).filter(([, value]) => isSet(value));
  setEntries.set(owner, entries);
  return entries;
}

function within(pattern: RegExp, ...owners: unknown[]): Entry[] {
  const found: Entry[] = [];
  for (const owner of owners)
    for (const entry of entriesSetIn(asFields(owner))) if (pattern.test(entry[0])) found.push(entry);
  return found;
}

const sourcesOf = (config: Fields, isDiff: boolean): Entry[] =>
  within(/^source_(?:trials?|jobs?)$/, config).filter(([, value]) =>
    [value].flat().some((source) => (asFields(source).action === 'diff') === isDiff),
  );

function describePolicy([type, policy]: Entry): string {
  const { should_retry: isRetried, should_grade: isGraded, has_valid_reward: counts } = asFields(policy);
  const says = (value: unknown, yes: string, no: string): string[] =>
    typeof value === 'boolean' ? [value ? yes : no] : [];
  const effects = [
    ...says(isRetried, 'is retried', 'is not retried'),
    ...says(isGraded, 'is graded', 'is not graded'),
    ...says(counts, "counts in Harbor's mean", "is dropped from Harbor's mean"),
  ];
  return `By this job's own error policy, a trial with ${oneLine(type, 60)} ${effects.join(' and ') || 'is treated otherwise'}.`;
}

export const SETTING_RULES: SettingRule[] = [
  {
    label: 'timeout overrides',
    isRoutine: true,
    find: (config, agent) => [
      ...within(/timeout_multiplier$/, config).filter(([, value]) => asNumber(value) !== 1),
      ...within(/^(?:override_\w*|max_)timeout_sec$/, agent, config.verifier),
    ],
  },
  {
    label: 'resource overrides',
    isRoutine: true,
    find: (config) => [
      ...within(/^override_/, config.environment),
      ...within(/_enforcement_policy$/, config.environment).filter(([, value]) => value !== 'auto'),
    ],
  },
  {
    label: 'mounts',
    find: (config) =>
      within(/^(?:mounts(?:_json)?|auto_mounting)$/, config.environment, asFields(config.environment).kwargs),
  },
  { label: 'skills', find: (config, agent) => within(/^skills$/, config, agent) },
  { label: 'MCP servers', find: (_, agent) => within(/^mcp_servers$/, agent) },
  { label: 'extra instructions', find: (config) => within(/^extra_instruction/, config) },
  {
    label: 'preloaded trajectory',
    find: (config, agent) => within(/^load_trajectory/, config, agent, asFields(agent).kwargs),
  },
  {
    label: 'extra hosts',
    find: (config, agent) => within(/^extra_allowed_hosts$/, agent, config.environment, config.verifier),
  },
  { label: 'extra compose files', find: (config) => within(/^extra_docker_compose/, config, config.environment) },
  { label: 'replaced verifier', find: (config) => within(/^(?:import_path|disable)$/, config.verifier) },
  { label: 'second agent', find: (config) => within(/^(?:user_agent|participants)$/, config) },
  { label: 'withheld logs', find: (_, agent) => within(/^(?:in|ex)clude_logs$/, agent) },
  {
    label: 'error policy overrides',
    find: (config) => within(/^override_error_policy$/, config),
    consequence: ([entry]) => Object.entries(asFields(entry?.[1])).map(describePolicy).join(' '),
  },
  { label: 'regrade', find: (config) => sourcesOf(config, false) },
  {
    label: 'trials reused from another job',
    find: (config) => sourcesOf(config, true),
    consequence: () =>
      'This job was run with --diff. It holds only the tasks that had changed, so its score is not that of the dataset.',
  },
];

export interface Setting {
  label: string;
  isRoutine?: true;
  /** The keys and their values. */
  detail: string;
  consequence?: string;
}

/** A job's page asks again for every trial after each verdict. */
const known = new WeakMap<Fields, Setting[]>();

/** What a trial's config sets that bears on a fair run. */
export function settingsOf(config: Fields | undefined): Setting[] {
  if (!config) return [];
  const settings = known.get(config) ?? readSettings(config);
  known.set(config, settings);
  return settings;
}

function readSettings(config: Fields): Setting[] {
  return SETTING_RULES.flatMap((rule) => {
    const entries = rule.find(config, config.agent);
    const detail = entries
      .map(([key, value]) => `${key}: ${oneLine(outlineOf(value).replace(/^- /gm, '').replaceAll('\n', ', '), 300)}`)
      .join('; ');
    return entries.length
      ? [{ label: rule.label, isRoutine: rule.isRoutine, detail, consequence: rule.consequence?.(entries) }]
      : [];
  });
}
