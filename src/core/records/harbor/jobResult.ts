import type { Problem } from '../../base/files/errors';
import type { Folder } from '../../base/files/folder';
import { asFields, asList, asName, asNumber } from '../../base/files/values';
import type { JobResult, NamedTrial } from './model';
import { readRewards } from './readRewards';
import { readTerminalBenchRun } from './terminalBench';
import { readHarborUsage } from './trialResult';

export function readJobResult(folder: Folder, problems: Problem[]): JobResult | undefined {
  return parseJobResult(folder.json('result.json', problems)) ?? readTerminalBenchRun(folder, problems);
}

export function parseJobResult(json: unknown): JobResult | undefined {
  const result = asFields(json);
  if (!('n_total_trials' in result)) return undefined;
  const stats = asFields(result.stats);
  const named = new Map<string, NamedTrial>();
  const means: JobResult['means'] = new Map();

  for (const [group, value] of Object.entries(asFields(stats.evals))) {
    const entry = asFields(value);
    const trialsIn = (names: unknown): NamedTrial[] =>
      asList(names).flatMap((name) => {
        if (typeof name !== 'string') return [];
        const trial = named.get(name) ?? { group };
        named.set(name, trial);
        return [trial];
      });
    const unreadable: NamedTrial[] = [];
    for (const [key, byValue] of Object.entries(asFields(entry.reward_stats))) {
      for (const [text, names] of Object.entries(asFields(byValue))) {
        const reward = asNumber(text);
        for (const trial of trialsIn(names))
          if (reward !== undefined) trial.rewards = { ...trial.rewards, [key]: reward };
          else if (key === 'reward') unreadable.push(trial);
      }
    }
    for (const trial of unreadable) delete trial.rewards;
    for (const [type, names] of Object.entries(asFields(entry.exception_stats))) {
      for (const trial of trialsIn(names)) trial.exception = type;
    }
    means.set(group, readRewards(asList(entry.metrics)[0], 'result.json', []) ?? {});
  }
  return {
    id: asName(result.id),
    finished: asName(result.finished_at) !== undefined,
    declaredTrials: asNumber(result.n_total_trials),
    retries: asNumber(stats.n_retries),
    reducer: asName(result.epochs_reducer),
    usage: readHarborUsage(stats),
    means,
    named,
  };
}
