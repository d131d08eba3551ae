/** Inspect AI's logs: a sample is a task, and an epoch an attempt. */
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../../base/files/decode';
import { describeError, InputError } from '../../base/files/errors';
import { Folder } from '../../base/files/folder';
import { parseJson } from '../../base/files/json';
import { LIMITS } from '../../base/files/limits';
import {
  asFields,
  asKeyword,
  asList,
  asName,
  asNumber,
  groupBy,
  isFields,
  lookUp,
  mapStrings,
  sumKnown,
  type Fields,
} from '../../base/files/values';
import { formatCount, oneLine } from '../../base/text/format';
import { outlineOf } from '../../base/text/outline';
import { lastSegment } from '../harbor/bareTrial';
import { isInspectLog } from '../trajectory/bundles';
import { readContent } from '../trajectory/content';
import type { Usage } from '../trajectory/model';
import type { Entry } from './archives';
import { fromPool, stepsOfSample } from './inspectSteps';
import { exceptionFrom, type ForeignRun, type JobWriter } from './jobWriter';

const HEADERS = ['header.json', '_journal/start.json'];
const WORDS: Record<string, number> = { c: 1, p: 0.5, i: 0, n: 0, yes: 1, true: 1, no: 0, false: 0 };

const numberOf = (value: unknown): number | undefined =>
  typeof value === 'boolean' ? Number(value) : (asNumber(value) ?? lookUp(WORDS, asKeyword(value) ?? ''));

/** The means that the log itself states, for each scorer and reducer. */
const ownScores = ({ results }: Fields): { name?: string; reducer?: string; metric: string; value: number }[] =>
  asList(asFields(results).scores)
    .map(asFields)
    .flatMap(({ name, reducer, metrics }) => {
      const [metric = '', entry] = Object.entries(asFields(metrics)).find(([key]) => /accuracy|mean/.test(key)) ?? [];
      const value = asNumber(asFields(entry).value);
      return value === undefined ? [] : { name: asName(name), reducer: asName(reducer), metric, value };
    });

/** A scorer may give several values, by name. */
function scoresOf(header: Fields, sample: Fields, notes: Set<string>): Pick<ForeignRun, 'rewards' | 'tests' | 'log'> {
  const scores = Object.entries(asFields(sample.scores ?? (sample.score && { score: sample.score })));
  const values = scores.flatMap(([scorer, score]) => {
    const { value, explanation } = asFields(score);
    const named = isFields(value)
      ? Object.entries(value).map(([key, each]) => [`${scorer}.${key}`, each] as const)
      : [[scorer, value] as const];
    return named.flatMap(([name, each]) => {
      // NaN is how a scorer declines to score. Any other word is 0 where Inspect takes a mean.
      const isZero =
        typeof each === 'string' && !/^nan$/i.test(each) && ownScores(header).some((own) => own.name === name);
      const reward = numberOf(each) ?? (isZero ? 0 : undefined);
      if (numberOf(each) === undefined)
        notes.add(
          `The scorer ${oneLine(name, 60)} gave values that are no numbers. Those are ${isZero ? '0, as in Inspect' : 'no score'}.`,
        );
      return reward === undefined ? [] : { name, reward, message: asName(explanation) };
    });
  });
  return {
    rewards: values.length ? Object.fromEntries(values.map(({ name, reward }) => [name, reward])) : undefined,
    tests: values.map(({ name, reward, message }) => ({ name, status: reward >= 1 ? 'passed' : 'failed', message })),
    log: scores.length ? `${outlineOf({ target: sample.target, ...Object.fromEntries(scores) })}\n` : undefined,
  };
}

/** Inspect counts the cache apart from the input. */
function usageOf({ model_usage: byModel }: Fields): Usage {
  const total = (...keys: string[]): number | undefined =>
    sumKnown(Object.values(asFields(byModel)).flatMap((usage) => keys.map((key) => asNumber(asFields(usage)[key]))));
  return {
    input: total('input_tokens', 'input_tokens_cache_read', 'input_tokens_cache_write'),
    cached: total('input_tokens_cache_read'),
    output: total('output_tokens'),
    cost: total('total_cost'),
  };
}

function runOf(header: Fields, { attachments, ...recorded }: Fields, notes: Set<string>): ForeignRun {
  const sample = mapStrings(recorded, (text) => {
    const key = /^(?:attachment|tc):\/\/(\w+)$/.exec(text)?.[1];
    return (key && asName(lookUp((attachments ?? {}) as Fields, key))) || text;
  });
  const { task, model, packages } = asFields(header.eval);
  const draft = stepsOfSample(sample);
  const [error, limit] = [asFields(sample.error), asFields(sample.limit)];
  const why = sample.limit ? `the ${outlineOf(limit.type)} limit of ${outlineOf(limit.limit)} was met` : undefined;
  const isTimeout = limit.type === 'time' || limit.type === 'working';
  if (why && !isTimeout) draft.meetLimit(why);
  const submitted = draft.steps
    .flatMap((step) => step.tool_calls ?? [])
    .findLast((call) => call.function_name === 'submit');
  const graded = Object.values(asFields(sample.scores)).map((score) => asFields(score).answer);
  const answer = [asFields(submitted?.arguments).answer, ...graded, asFields(sample.output).completion]
    .map(asName)
    .find(Boolean);
  if (answer) draft.submit('answer', answer);
  const question =
    typeof sample.input === 'string'
      ? [sample.input]
      : asList(sample.input).map((message) => readContent(asFields(message).content).text);
  const target = [sample.target]
    .flat()
    .flatMap((each) => asName(each) ?? [])
    .join('\n');
  const dataset = lastSegment(asName(task) ?? 'sample');
  return {
    ...scoresOf(header, sample, notes),
    task: `${dataset}-${outlineOf(sample.id)}`,
    attempt: Math.max(1, Math.floor(asNumber(sample.epoch) ?? 1)),
    agent: {
      name: 'inspect',
      version: asName(asFields(packages).inspect_ai),
      model: asName(model)?.replace(/^[^/]*\//, ''),
    },
    dataset,
    draft,
    usage: usageOf(sample),
    exception: sample.error
      ? exceptionFrom(asName(error.message) ?? '', error.traceback)
      : isTimeout
        ? { type: 'AgentTimeoutError', message: why }
        : undefined,
    startedAt: sample.started_at ?? asFields(asList(sample.events)[0]).timestamp,
    finishedAt: sample.completed_at ?? asFields(asList(sample.events).at(-1)).timestamp,
    oracle: target ? { instruction: question.join('\n\n'), answer: target } : undefined,
  };
}

function finish(header: Fields, job: JobWriter): void {
  const { eval: spec, results, stats, status } = header;
  const { dataset, config } = asFields(spec);
  const samples = asList(asFields(dataset).sample_ids).length || asNumber(asFields(dataset).samples);
  const planned =
    asNumber(asFields(results).total_samples) ?? (samples && samples * (asNumber(asFields(config).epochs) ?? 1));
  const state = asKeyword(status) ?? 'started';
  if (state !== 'success' && state !== 'started') job.notes.add(`The log's status is "${oneLine(state, 40)}".`);
  if (planned && planned !== job.count && state !== 'started')
    job.notes.add(
      `The log speaks of ${formatCount(planned)} runs and holds ${formatCount(job.count)}. The scores are of those.`,
    );
  const own = ownScores(header);
  const stated = own
    .slice(0, 8)
    .map(({ name, reducer, metric, value }) =>
      oneLine([name, reducer, metric, String(+value.toFixed(4))].filter(Boolean).join(' '), 100),
    );
  if (own.length) job.notes.add(`Inspect's own score: ${stated.join(', ')}.`);
  const reducer = own[0]?.reducer ?? asName(asList(asFields(config).epochs_reducer)[0]) ?? 'mean';
  job.finish(asFields(stats).completed_at, state === 'started' ? (planned ?? job.count) : undefined, reducer);
}

export function unpackInspectJson(file: string, job: JobWriter, advance: (share: number) => void): void {
  const text = new Folder(path.dirname(file)).text(path.basename(file), LIMITS.trajectoryBytes) ?? '';
  const { value, cut } = parseJson(text, { salvage: true });
  if (!isInspectLog(value)) throw new InputError('has samples, but not the header of a log of Inspect');
  if (cut) job.notes.add('The log is cut off. The whole samples before the cut are here.');
  const samples = asList(asFields(value).samples);
  for (const [index, sample] of samples.entries()) {
    job.add(runOf(asFields(value), asFields(sample), job.notes));
    advance((index + 1) / samples.length);
  }
  finish(asFields(value), job);
}

export const isInspectEntry = (name: string): boolean => HEADERS.includes(name);

async function jsonOf(entry: Entry | undefined): Promise<unknown> {
  try {
    if ((entry?.bytes ?? 0) > LIMITS.trajectoryBytes) throw new InputError('is larger than the limit of 500 MB');
    return entry && parseJson(decodeText(await buffer(entry.read()))).value;
  } catch (error) {
    throw new InputError(`${oneLine(entry?.name ?? '', 200)}: ${describeError(error)}`);
  }
}

/** A chunked sample is a folder, whose lists are in files named by their first index. */
async function sampleOf(entries: Entry[]): Promise<Fields> {
  const shell = entries.find(({ name }) => name.endsWith('/sample.json'));
  if (!shell) return asFields(await jsonOf(entries[0]));
  if (entries.reduce((sum, { bytes }) => sum + bytes, 0) > LIMITS.trajectoryBytes)
    throw new InputError(`${oneLine(shell.name, 200)}: the sample is larger than the limit of 500 MB`);
  const list = async (kind: string): Promise<unknown[]> => {
    const startOf = ({ name }: Entry): number => Number(new RegExp(`/${kind}/(\\d+)\\.json$`).exec(name)?.[1] ?? NaN);
    const chunks = entries.filter((entry) => startOf(entry) >= 0).sort((a, b) => startOf(a) - startOf(b));
    return (await Promise.all(chunks.map(jsonOf))).flatMap(asList);
  };
  const [sample, messages] = [asFields(await jsonOf(shell)), await list('messages')];
  return {
    ...sample,
    messages: fromPool(messages, sample.message_refs),
    events: await list('events'),
    events_data: { messages },
    attachments: await list('attachments'),
  };
}

export async function unpackEval(all: Entry[], job: JobWriter, advance: (share: number) => void): Promise<void> {
  // A name can occur twice, and the last counts.
  const entries = new Map(all.map((entry) => [entry.name, entry]));
  const header = asFields(await jsonOf(HEADERS.map((name) => entries.get(name)).find(Boolean)));
  const samples = groupBy(
    entries.values(),
    ({ name, type }) => type === 'file' && /^samples\/.*_epoch_\d+(?=\.json$|\/)/s.exec(name)?.[0],
  );
  let done = 0;
  for (const [name, parts] of samples) {
    if (name) job.add(runOf(header, await sampleOf(parts), job.notes));
    advance(++done / samples.size);
  }
  finish(header, job);
}
