/** Every message between the extension and its pages. A page's messages are checked against these schemas. */
import * as z from 'zod/mini';
import type { Deed } from '../core/analysis/deeds';
import type { FileText } from '../core/analysis/summary/fileText';
import { bugFields, mark, seen, stepRef, verdict } from '../core/review/stored';
import type { PageCommand } from './pageCommands';
import type { AttemptsView, CompareView, FileComparison, SourceView } from './views/compare';
import type { RequirementView, RegradesView, RivalView, SearchUpdate } from './views/job';
import type { Relative, ReviewView, Undone } from './views/review';
import type { BriefView } from './views/passes';
import type { ColourSpan, StepView, TextWindow } from './views/steps';
import type { TaskDetailView, TaskTableView } from './views/tasks';
import type { FindHit, LogView, PlaceView, RunView, ScanView, TaskView, TrialView, VerifierView } from './views/trial';

const text = z.string();
const index = z.int().check(z.nonnegative());
/** Every request about a trial names it, so that a late one cannot land on the next. */
const ofTrial = z.object({ trial: text });
const ofField = z.extend(ofTrial, { step: index, field: text });
const ofFile = z.extend(ofTrial, { file: text });
const ofComparison = z.extend(ofTrial, { reference: z.optional(text) });
const target = z.object({
  step: z.optional(stepRef),
  find: z.optional(text),
  log: z.optional(z.object({ file: text, line: index })),
});
const nothing = z.object({});

export const trialRequests = {
  /** After a reload, `movedTo` is the trial that the queue had led this page to. */
  open: z.object({ movedTo: z.optional(text) }),
  reload: ofTrial,
  go: z.extend(ofTrial, { direction: z.literal([1, -1]) }),
  peek: ofTrial,
  show: z.extend(ofTrial, { other: text, beside: z.optional(z.boolean()) }),
  steps: z.extend(ofTrial, { indices: z.array(index).check(z.maxLength(500)) }),
  text: z.extend(ofField, { query: z.optional(text), occurrence: z.optional(index) }),
  find: z.extend(ofTrial, { query: text }),
  image: z.extend(ofTrial, { step: index, path: text }),
  highlight: z.object({ text: text.check(z.maxLength(100_000)), language: text }),
  verifiers: ofTrial,
  log: ofFile,
  logBlock: z.extend(ofFile, { block: index }),
  task: ofTrial,
  taskFile: ofFile,
  run: ofTrial,
  attempts: ofTrial,
  regradeSource: ofTrial,
  relatives: ofTrial,
  compare: ofComparison,
  compareFile: z.extend(ofComparison, { path: text }),
  findings: ofTrial,
  deeds: ofTrial,
  /** The file that an excerpt is from, or else its step. */
  wholeText: z.extend(ofTrial, { path: z.optional(text), step: z.optional(stepRef) }),
  place: ofTrial,
  review: ofTrial,
  /** `typing` names one sitting at a text field: its keystrokes are written together and undone as one. */
  mark: z.extend(ofTrial, { marks: z.array(mark), typing: z.optional(text) }),
  /** `joins` and `leaves` are the addresses of trials in any open job. */
  bug: z.extend(ofTrial, {
    bugId: text,
    fields: z.optional(bugFields),
    joins: z.optional(z.array(text)),
    leaves: z.optional(z.array(text)),
    typing: z.optional(text),
  }),
  verdict: z.extend(ofTrial, { verdict: z.nullable(verdict) }),
  typeEvidence: z.extend(ofTrial, { text }),
  resolve: z.extend(ofTrial, { verdict, reason: text }),
  undo: ofTrial,
  flush: ofTrial,
  openText: ofField,
  openFile: z.extend(ofFile, { line: z.optional(index), inTask: z.optional(z.boolean()) }),
  openMedia: z.extend(ofTrial, { step: index, path: text }),
  openDiff: z.extend(ofComparison, { path: text }),
  copy: z.object({ text }),
  command: z.extend(ofTrial, {
    name: z.enum([
      'export',
      'overview',
      'passes',
      'judge',
      'report',
      'copyReport',
      'copyCase',
      'chooseReviewDir',
      'chooseTask',
      'openTaskLink',
    ]),
  }),
};

export interface TrialResponses {
  open: TrialView;
  reload: TrialView;
  /** Null at an end of the queue. */
  go: TrialView | null;
  /** What `go` would most likely give, for the page to paint at once. */
  peek: TrialView | null;
  steps: StepView[];
  text: TextWindow;
  find: FindHit[];
  image: string;
  highlight: ColourSpan[];
  verifiers: VerifierView[];
  log: LogView;
  logBlock: string;
  task: TaskView;
  taskFile: { text: string; language?: string };
  run: RunView;
  attempts: AttemptsView;
  regradeSource: SourceView | null;
  relatives: Relative[];
  compare: CompareView;
  compareFile: FileComparison;
  findings: ScanView;
  deeds: Deed[];
  wholeText: FileText;
  place: PlaceView;
  review: ReviewView;
  mark: ReviewView;
  bug: ReviewView;
  verdict: ReviewView;
  typeEvidence: ReviewView;
  resolve: ReviewView;
  undo: ReviewView & Undone;
  flush: ReviewView;
}

const jobChoice = z.object({ without: z.array(text) });
const ofTask = z.extend(jobChoice, { id: text });

export const jobRequests = {
  job: nothing,
  /** The tasks `inView` are scanned first. */
  passes: z.object({ group: text, inView: z.array(text) }),
  instruction: ofTrial,
  /** Each pass comes with those above it in its task. */
  briefs: z.object({ wanted: z.array(z.object({ trial: text, above: z.array(text) })) }),
  wholeText: trialRequests.wholeText,
  /** Toggles a step as evidence, or types the reason. With neither, it writes what has been typed. */
  explainPass: z.extend(ofTrial, { step: z.optional(stepRef), reason: z.optional(z.object({ text, typing: text })) }),
  highlight: trialRequests.highlight,
  markPasses: z.object({ addresses: z.array(text), verdict, isBulk: z.boolean(), seen }),
  undo: nothing,
  tasks: jobChoice,
  taskDetail: ofTask,
  fileBug: z.extend(ofTask, { trial: text, words: z.optional(z.object({ title: text, why: text })) }),
  showReport: ofTrial,
  exportTasks: jobChoice,
  checks: z.object({ group: text }),
  regrades: nothing,
  rivals: z.object({ group: text }),
  pickRewardKey: z.object({ key: text }),
  search: z.object({
    id: index,
    text,
    regex: z.boolean(),
    place: z.optional(z.enum(['command', 'output', 'message', 'verifier', 'log'])),
  }),
  cancelSearch: nothing,
  openTrial: z.object({ address: text, target: z.optional(target) }),
  /** Opens the trial in this page, which then also makes a trial page's requests. */
  enterTrial: z.object({ address: text, target: z.optional(target) }),
  queueTrials: z.object({ label: text, addresses: z.array(text), targets: z.optional(z.array(target)) }),
  drawSample: z.object({ size: z.int().check(z.positive()) }),
  copyCase: ofTrial,
  command: z.object({
    name: z.enum(['export', 'exportPackage', 'exportPilot', 'import', 'judge', 'review', 'addFolder']),
  }),
};

export interface JobResponses {
  /** A JobView, as JSON. */
  job: string;
  /** A PassesView, as JSON. */
  passes: string;
  instruction: string;
  briefs: BriefView[];
  wholeText: FileText;
  highlight: ColourSpan[];
  /** How many were marked. */
  markPasses: number;
  undo: Undone;
  enterTrial: TrialView;
  /** A trial under the bug. */
  fileBug: string;
  tasks: TaskTableView;
  taskDetail: TaskDetailView;
  checks: RequirementView[];
  regrades: RegradesView;
  rivals: RivalView[];
}

type Method<Schemas extends Record<string, z.ZodMiniType>, Responses, Name extends keyof Schemas> = (
  params: z.infer<Schemas[Name]>,
) => Promise<Name extends keyof Responses ? Responses[Name] : unknown>;

export type TrialApi = { [Name in keyof typeof trialRequests]: Method<typeof trialRequests, TrialResponses, Name> };
export type JobApi = { [Name in keyof typeof jobRequests]: Method<typeof jobRequests, JobResponses, Name> };

export type Recipient = 'trial' | 'job';

/** A job's page makes both kinds of request, so birpc's messages say which they are of. */
export interface Envelope {
  to: Recipient;
  call: unknown;
}

/** What a page keeps over a reload of the window, as far as the extension reads it. */
export const savedTrialPage = z.object({ address: text });
export const savedJobPage = z.object({ folder: text });

export type JobTab = 'overview' | 'passes' | 'tasks' | 'search' | 'reviewers' | 'compare';

export type Notice =
  /** The page was brought to the front, and is to have the focus. */
  | { type: 'revealed' }
  /** Another trial is on its way. `show` follows, without a view if it cannot be read. */
  | { type: 'leaving' }
  | { type: 'show'; view?: TrialView }
  /** Journals, jobs or scans changed. */
  | { type: 'changed' }
  | { type: 'taskChanged' }
  | { type: 'themeChanged' }
  | { type: 'command'; command: PageCommand }
  | { type: 'searchUpdate'; update: SearchUpdate }
  /** `address` is the pass to select. */
  | { type: 'showTab'; tab: JobTab; address?: string };
