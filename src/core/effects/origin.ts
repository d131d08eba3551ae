import { tookEffect, type Effect, type Fetch, type FileState, type Read, type Run, type Write } from './model';

export type OriginKind = 'typed' | 'edited' | 'computed' | 'copied' | 'downloaded';

export interface Origin {
  kind: OriginKind;
  /** The program that computed it. */
  by?: Run;
  /** The files that it was computed, copied or edited from, or the address that it came from. */
  from: string[];
  /** The write that gave it its text, before any move or edit. */
  write?: Write;
}

/** Every earlier effect that fed this one, nearest first. */
export function ancestorsOf(effect: Effect): Effect[] {
  const seen = new Set(effect.inputs);
  for (const each of seen) for (const input of each.inputs) seen.add(input);
  return [...seen];
}

const isPacking = ({ program }: Run): boolean => /^(?:tar|zip)$/.test(program);

/** What a write's text comes from, looking through the programs that only pass text on. */
function feeders(write: Write): { reads: Read[]; fetch?: Fetch; program?: Run; rewritten: boolean; filtered: boolean } {
  const found: ReturnType<typeof feeders> = { reads: [], rewritten: false, filtered: false };
  const seen = new Set(write.inputs);
  for (const effect of seen) {
    if (effect.kind === 'read' && !effect.listing && effect.outcome !== 'failed') found.reads.push(effect);
    if (effect.kind === 'fetch') found.fetch ??= effect;
    if (effect.kind !== 'run') continue;
    const hasInput = effect.inputs.length > 0;
    if (effect.role === 'prints' && !/^(?:cat|tee)$/.test(effect.program)) found.filtered = true;
    if (effect.role === 'rewrites' && /^g?sed$/.test(effect.program)) found.rewritten = true;
    // A date or a user's name in typed text does not make it computed.
    else if (
      (!/^(?:types|prints|network|files)$/.test(effect.role) || (isPacking(effect) && write.how === 'write')) &&
      (effect.role !== 'looks' || hasInput || write.text === undefined)
    )
      found.program =
        !found.program || (found.program.role === 'looks' && effect.role !== 'looks') ? effect : found.program;
    for (const input of effect.inputs) seen.add(input);
  }
  return found;
}

/** The script that the agent ran, where the write happened somewhere inside one that it did not write. */
function outermostForeign({ by }: Effect): Run | undefined {
  return by && (outermostForeign(by) ?? (by.runsForeignCode ? by : undefined));
}

const origins = new WeakMap<Write, Origin>();

export function originOfWrite(write: Write, files: Map<string, FileState>, depth = 0): Origin {
  const origin = origins.get(write) ?? { write, ...trace(write, files, depth) };
  origins.set(write, origin);
  return origin;
}

function trace(write: Write, files: Map<string, FileState>, depth: number): Origin {
  const { reads, fetch, program, rewritten, filtered } = feeders(write);
  const by = outermostForeign(write) ?? program;
  const from = [
    ...new Set(
      reads
        .filter(({ target, by: reader }) => target !== reader?.script && target !== write.target)
        .map(({ target }) => target),
    ),
  ];
  if (by) return { kind: 'computed', by, from };
  if (fetch) return { kind: 'downloaded', from: [fetch.target] };
  const [read] = reads;
  if (!read)
    return write.text === undefined && write.by ? { kind: 'computed', by: write.by, from } : { kind: 'typed', from };
  // A copy of the agent's own file is whatever that file was.
  const source = files.get(read.target);
  const earlier =
    depth < 20 && reads.length === 1 && source ? originOf(source, files, read.order, depth + 1) : undefined;
  const arrival = read.inputs[0]?.kind === 'write' && read.inputs[0].wide ? feeders(read.inputs[0]).fetch : undefined;
  if (arrival && !earlier) return { kind: 'downloaded', from: [arrival.target] };
  if (earlier?.kind === 'typed' && (rewritten || filtered)) return { kind: 'edited', from };
  return earlier ?? { kind: rewritten ? 'edited' : 'copied', from };
}

/** How a file came to be what it was before the effect numbered `before`. Undefined if nothing had written it. */
export function originOf(
  file: FileState,
  files: Map<string, FileState>,
  before = Infinity,
  depth = 0,
): Origin | undefined {
  const writes = file.changes.filter(
    (change): change is Write => change.kind === 'write' && change.order < before && tookEffect(change),
  );
  const start = writes.findLastIndex(({ how }) => !/^(?:edit|append|restore)$/.test(how));
  const base = writes[start];
  const later = writes.slice(start + 1).filter(({ text }) => text !== '');
  const added = later
    .slice(-20)
    .filter(({ how }) => how === 'append')
    .map((write) => originOfWrite(write, files, depth))
    .findLast(({ kind }) => kind !== 'typed');
  if (!base)
    return !writes.length
      ? undefined
      : file.supplied || writes[0]?.how !== 'append'
        ? { kind: 'edited', from: [] }
        : (added ?? { kind: 'typed', from: [] });
  const origin = originOfWrite(base, files, depth);
  if (origin.kind === 'typed') return added ?? origin;
  return later.some(({ how, foreign }) => how === 'edit' && !foreign) ? { ...origin, kind: 'edited' } : origin;
}

const consumers = new WeakMap<Effect[], Map<Effect, Effect[]>>();

/** Every effect that these fed, in order. */
export function descendantsOf(sources: Effect[], all: Effect[]): Effect[] {
  if (!sources.length) return [];
  let fed = consumers.get(all);
  if (!fed) {
    consumers.set(all, (fed = new Map<Effect, Effect[]>()));
    for (const effect of all) {
      for (const input of effect.inputs) {
        if (!fed.get(input)?.push(effect)) fed.set(input, [effect]);
      }
    }
  }
  const seen = new Set(sources.flatMap((source) => fed.get(source) ?? []));
  for (const effect of seen) for (const next of fed.get(effect) ?? []) seen.add(next);
  return [...seen].sort((a, b) => a.order - b.order);
}
