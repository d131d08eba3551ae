import { Memo } from '../core/base/files/reads';
import type { TrialSummary } from '../core/records/harbor/model';
import { TaskFinder, type FoundTask, type TaskPlaces } from '../core/records/task/find';
import type { OpenTrial } from './openTrials';

/** Where each trial's task lies. */
export class Tasks {
  private readonly finder: TaskFinder;
  private readonly found = new Memo<FoundTask | undefined>();
  private readonly shown = new WeakMap<OpenTrial, FoundTask | undefined>();

  constructor(places: TaskPlaces) {
    this.finder = new TaskFinder(places);
  }

  /** It is looked for once for all trials of one version in a job. */
  of(trial: TrialSummary): FoundTask | undefined {
    const key = JSON.stringify([trial.jobFolder, trial.task, trial.taskChecksum, trial.taskSource]);
    return this.found.get(key, () => this.finder.find(trial));
  }

  folderOf(trial: TrialSummary): string | undefined {
    return this.of(trial)?.task.folder.root;
  }

  filesOf(open: OpenTrial): FoundTask | undefined {
    this.shown.set(open, this.of(open.trial.summary));
    return this.shown.get(open);
  }

  /** Whether the task that was shown with a trial has been edited or moved, or one that was missing has appeared. */
  hasChanged(open: OpenTrial): boolean {
    if (!this.shown.has(open)) return false;
    const [before, now] = [this.shown.get(open), this.filesOf(open)];
    return before?.task !== now?.task || before?.version.note !== now?.version.note;
  }
}
