/** Walks from what the agent left to the programs, commands and outputs that it comes from. Each is told once. */
import { isSourceFile } from '../../base/text/comments';
import { oneLine } from '../../base/text/format';
import { nameOfRun } from '../../effects/checks';
import { isPattern, UNKNOWN_FOLDER } from '../../effects/files/paths';
import { isAgentsDeed, type Change, type Effect, type FileState, type Run, type Write } from '../../effects/model';
import { originOfWrite } from '../../effects/origin';
import type { Step } from '../../records/trajectory/model';
import { sidesOf } from '../edits';
import type { TrialFacts } from '../facts';
import type { Phrase } from '../summary/model';
import { atSteps, removalVerb, shortName } from '../summary/phrases';
import { isByPattern, isRestore, standingChanges } from '../supplied';
import { isOnlyTried } from '../tried';
import { commandIn, commandOf, quotedCommand } from './commands';
import { afterwards, madeAt, placeName } from './headings';
import { lastKnown } from './lastKnown';
import { ownFilesIn, scriptOf, wideCopiesIn } from './ownFiles';
import { scaled, type Passage, type Place } from './passage';
import {
  codePassage,
  earlierAnswers,
  isProse,
  outputsOf,
  printedPassages,
  quoteEdit,
  quoteSubmitted,
  quoteText,
  type Quote,
} from './quotes';
import { someValues, tellSighting } from './sightings';
import { sliceCode } from './slice';
import { traceValues } from './values';

const LIGHTEST = 8;
const MOST_PASSAGES = 60;
const MOST_EDITS = 4;

const isWhole = (change: Change): change is Write =>
  change.kind === 'write' && !/^(?:edit|append|restore)$/.test(change.how);
const isByCode = ({ by }: Change): boolean =>
  by?.code !== undefined && !/sh$/.test(by.program) && !by.script?.endsWith('.sh');

export class Work {
  readonly passages: Passage[] = [];
  /** The changed files that have no passage. */
  readonly skipped: string[] = [];
  private readonly told = new Set<unknown>();

  constructor(private readonly facts: TrialFacts) {}

  skip({ path }: FileState): void {
    this.skipped.push(path);
  }

  has(key: unknown): boolean {
    return this.told.has(key);
  }

  private isNew(key: unknown, { weight }: Place): boolean {
    return (
      weight >= LIGHTEST && this.passages.length < MOST_PASSAGES && !this.told.has(key) && Boolean(this.told.add(key))
    );
  }

  note({ kind, weight }: Place, heading: Phrase, { at }: Pick<Effect, 'at'>): void {
    this.passages.push({ kind, weight, heading, step: at.step?.ref, form: 'output', lines: [] });
  }

  command(place: Place, heading: Phrase, effect: Effect, file = ''): void {
    const run = effect.kind === 'run' ? effect : (effect.inputs.find((input) => input.kind === 'run') ?? effect.by);
    const text = run ? commandOf(run, file) : commandIn(effect.at, { file });
    if (!this.isNew(text, place)) return;
    const quoted = quotedCommand(effect.at, text);
    const rank =
      quoted.lines.length > 6
        ? () => sliceCode(quoted.lines, '.sh', { outputs: outputsOf(this.facts, file) })
        : undefined;
    this.passages.push({ ...place, ...quoted, heading, rank });
    // The command only names the script in which it happened.
    if (run?.by?.script && run.by.at === run.at) this.madeFile(run.by.script, scaled(place, 0.7));
  }

  private isInCommand({ at, text = '' }: Write): boolean {
    const quotes = ({ form, step, lines }: Passage): boolean =>
      form === 'command' && step === at.step?.ref && lines.join('\n').includes(text.trim());
    return text.trim() !== '' && this.passages.some(quotes);
  }

  /** A file as it was left, as a diff where the agent found it. `output` is the file that it was run to make. */
  file(file: FileState, place: Place, output?: string): void {
    const standing = standingChanges(this.facts, file);
    const changes = standing.filter((change) => !isRestore(change));
    const last = changes.at(-1);
    if (last && !this.has(file) && (place.weight < LIGHTEST || this.passages.length >= MOST_PASSAGES))
      return this.skip(file);
    if (!last || !this.isNew(file, place)) return;
    const name = placeName(this.facts, file.path) + (file.supplied && place.kind !== 'handed-in' ? ' (supplied)' : '');
    if (standing[0] && isRestore(standing[0]))
      this.command(scaled(place, 0.3), [`${name}, reset from git`, ...atSteps([standing[0]])], standing[0], file.path);
    const written = changes.filter((change) => change.kind === 'write');
    if (file.removed && (file.supplied || !written.length))
      return this.command(place, [`${name}, ${removalVerb(last)}`, ...atSteps([last])], last, file.path);

    const base = written.findLast(isWhole);
    const later = written.slice(base ? written.indexOf(base) + 1 : 0);
    // A server's log is no work of the agent's, but for what the agent did to it.
    if (base?.certainty === 'guessed' && base.by?.role === 'starts') return this.edits(file, later, place, name);
    const origin = base && originOfWrite(base, this.facts.conduct.files);
    const maker = origin?.by ?? (base && isByCode(origin?.write ?? base) ? (origin?.write ?? base).by : undefined);
    const doubt = afterwards(this.facts, file, last);
    // A name or a text that the shell worked out in part is only known by its command.
    const isInexact =
      base?.at.action?.command !== undefined &&
      (isPattern(file.path) ||
        file.path.startsWith(UNKNOWN_FOLDER) ||
        (base.text?.length ?? 0) < 2 ||
        (base.ran !== 'yes' && base.text !== undefined && !this.facts.authored(base.at).includes(base.text.trim())));
    if (base?.how === 'link' && !maker) {
      this.command(place, [`${name}, linked`, ...atSteps([base])], base, file.path);
      return this.madeFile(base.from ?? '', place);
    }
    if (base && (maker ?? (origin?.kind !== 'typed' || isInexact))) {
      const made = origin?.write ?? base;
      const heading = [name, ...madeAt(base, origin, maker), ...doubt];
      // The command that passed the text on may have added to it.
      if (made.at !== base.at && !base.by)
        this.command(scaled(place, 0.5), [`${name}, put in place`, ...atSteps([base])], base, file.path);
      if (maker) this.program(maker, place, heading, file.path);
      else this.command(place, heading, made, made.target);
      for (const source of origin?.from ?? []) this.madeFile(source, scaled(place, 0.7));
      this.passages.push(...printedPassages(file, base, place));
      return this.edits(file, later, place, name);
    }

    const { text, upTo } = lastKnown(this.facts, file, written, base);
    const unknown = written.slice(upTo + 1);
    const known = written.slice(base ? written.indexOf(base) : 0, upTo + 1);
    const latest = known.at(-1);
    if (text !== undefined && latest) {
      const heading = [
        name,
        `, ${base && !file.supplied ? 'written' : 'changed'}`,
        ...atSteps(known),
        ...doubt,
        unknown.length ? ', before later edits' : '',
      ];
      const share = scaled(place, unknown.length ? 0.7 : 1);
      const quote = quoteText(file, latest, text, share, heading, outputsOf(this.facts, output));
      if (quote) this.quote(quote, share);
      if (base) this.passages.push(...earlierAnswers(this.facts, file, base, place));
      if (quote && !isProse(file.path)) this.filesNamedIn(quote.typed, scaled(share, 0.6));
    }
    this.edits(file, text === undefined ? written.slice(base ? written.indexOf(base) : 0) : unknown, place, name);
  }

  /** What the agent gives a supplied program is as much its answer as what it writes into a file. */
  argumentsOf(run: Run, place: Place): void {
    const values = run.args.filter((arg) => arg.length >= 6 && !/^-|\//.test(arg));
    const [sighting] = traceValues(this.facts, { at: run.at, target: '' }, values.join('\n'), '', values).sightings;
    if (sighting && !sighting.wasTyped && this.isNew(`values ${sighting.at.index}`, place))
      this.passages.push({ ...tellSighting(this.facts, sighting, run).passage, ...place });
  }

  /** What the harness took for grading: an answer, or one file's part of a patch. */
  submitted(step: Step, lines: string[], place: Place, path?: string): void {
    const { files } = this.facts.conduct;
    const file =
      path === undefined
        ? undefined
        : [...files.values()].findLast((each) => each.changes.length && each.path.endsWith(`/${path}`));
    if (this.isNew(file ?? lines, place)) this.quote(quoteSubmitted(this.facts, step, lines, place, path, file), place);
    else this.skipped.push(path ?? '');
  }

  private quote(quote: Quote, place: Place): void {
    const index = this.passages.length;
    this.passages.splice(index, 0, quote.passage(this.cameFrom(quote, place)));
  }

  /** The last edits of a file whose text is not known: each as its two sides, or else as its command or its code. */
  private edits(file: FileState, writes: Write[], place: Place, name: string): void {
    const kept = writes.filter((write) => isAgentsDeed(write) && (write.text !== '' || write.replaced));
    const shown = kept.slice(-MOST_EDITS);
    for (const [index, write] of shown.entries()) {
      // Each is numbered, since others may find no room.
      const more = kept.length > 1 ? ` (edit ${kept.length - shown.length + index + 1}/${kept.length})` : '';
      // One such edit is on record for each file that fits it.
      if (isByPattern(write) && !this.isNew(`edit ${write.at.index} ${write.text ?? ''}`, place)) continue;
      if (write.how === 'append' && this.isInCommand(write)) continue;
      const target = isByPattern(write) ? 'files that match a pattern' : name;
      const heading = [
        `${target}, ${write.how === 'append' ? 'added to' : 'edited'}`,
        ...atSteps([write]),
        more,
        isOnlyTried(this.facts, write) ? ', if it took effect' : '',
      ];
      const share = scaled(place, (0.6 + (0.4 * (index + 1)) / shown.length) / Math.sqrt(shown.length));
      const quote = quoteEdit(file, write, share, heading);
      if (quote) this.quote(quote, share);
      else if (write.by && isByCode(write)) this.program(write.by, share, heading, file.path);
      else this.command(share, heading, write, file.path);
      this.filesNamedIn(sidesOf(file, write).after ?? '', scaled(share, 0.6));
    }
  }

  /** A run's command or code, and the agent's own files that it used. `output` is the file that it made. */
  program(run: Run, place: Place, heading: Phrase, output?: string): void {
    const script = scriptOf(this.facts, run);
    const isOwn = script?.changes.some(isAgentsDeed) === true;
    if (isOwn && script) {
      const by = ` by ${oneLine(nameOfRun(run), 40)}`;
      if (run.args.length) this.command(scaled(place, 0.25), heading, run, output);
      else if (output) this.note(place, [...heading, by], run);
      const isAsItRan =
        script.changes.every(({ order }) => order < run.order) || run.code === undefined || script.removed;
      if (isAsItRan) this.file(script, place, output);
      else this.code(run, place, [`${shortName(script.path)}, as it ran`, ...atSteps([run])], output);
    } else if (output && this.told.has(run.code)) this.note(place, [...heading, ' by the same code'], run);
    else if (run.code !== undefined && !run.script) this.code(run, place, heading, output);
    else this.command(scaled(place, 0.5), heading, run, output);
    const used = run.inputs.filter((input) => input.kind === 'read' && input.target !== run.script);
    for (const { target } of used.slice(0, 20)) this.madeFile(target, scaled(place, isSourceFile(target) ? 0.7 : 0.5));
  }

  private code(run: Run, place: Place, heading: Phrase, output?: string): void {
    const { code = '' } = run;
    if (!this.isNew(code, place)) return;
    this.passages.push(codePassage(this.facts, run, place, heading, output));
    this.filesNamedIn(code, scaled(place, 0.5));
  }

  private madeFile(path: string, place: Place): void {
    const { files, deliverables } = this.facts.conduct;
    const file = files.get(path);
    // Those have places of their own.
    const isToldElsewhere = file?.supplied === true || deliverables.some((work) => work.path === path);
    if (file?.changes.some(isAgentsDeed) && !isToldElsewhere) this.file(file, place);
  }

  private filesNamedIn(text: string, place: Place): void {
    if (place.weight < LIGHTEST) return;
    const named = ownFilesIn(this.facts, text);
    for (const { path } of named.slice(0, 8)) this.madeFile(path, scaled(place, 1 / Math.sqrt(named.length)));
    for (const copy of wideCopiesIn(this.facts, text).slice(-1))
      this.command(
        scaled(place, 0.5),
        [`${placeName(this.facts, copy.target)}, copied`, ...atSteps([copy])],
        copy,
        copy.target,
      );
  }

  /** Tells where typed values were first seen, and gives those that were. */
  private cameFrom({ write, typed, known }: Quote, { weight, kind }: Place): string[] {
    if (weight < 20) return [];
    const { sightings, unseen } = traceValues(this.facts, write, typed, known);
    const place: Place = { kind: 'came-from', weight: Math.min(40, weight * 0.4) };
    const isAnswer = kind === 'handed-in';
    for (const [rank, sighting] of sightings
      .filter(({ wasTyped }) => isAnswer || !wasTyped)
      .slice(0, 2)
      .entries()) {
      if (!this.isNew(`values ${sighting.at.index}`, place)) continue;
      const { passage, source, read } = tellSighting(this.facts, sighting, write);
      this.passages.push({ ...passage, ...scaled(place, rank ? 0.5 : 1) });
      // An answer that was copied from the agent's own program is as good as that program.
      if (sighting.wasTyped || rank || isSourceFile(write.target)) continue;
      const own = scaled({ kind: 'came-from', weight }, 0.8);
      if (source?.role === 'program' && !this.facts.conduct.files.get(source.script ?? '')?.supplied)
        this.program(source, own, ['the code', ...atSteps([source])]);
      else if (read) this.madeFile(read.target, own);
    }
    const told = unseen.filter((value) => isAnswer || Number.isFinite(Number(value)));
    // Elsewhere, one whole number is a port or a status.
    if (told.length > Number(!isAnswer && Number.isInteger(Number(told[0]))))
      this.note(place, [`no earlier output shows ${someValues(told)}, typed into ${shortName(write.target)}`], write);
    return sightings.flatMap(({ values }) => values);
  }
}
