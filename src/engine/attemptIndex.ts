import { Attempts } from '../core/analysis/tasks/attempts';
import { groupBy } from '../core/base/files/values';
import type { JobTrial } from '../core/records/harbor/model';
import { isBaseline } from '../core/records/harbor/outcome';
import { passes, rewardOf } from '../core/records/harbor/rewards';
import type { Journals } from './journals';
import type { Library } from './library';
import type { Scans } from './scans';

/** The attempts at each task, over every open job. */
export class AttemptIndex {
  private trials = new Map<string, JobTrial[]>();
  private readonly attempts = new Map<string, Attempts>();
  private revision = -1;

  constructor(
    private readonly library: Library,
    private readonly journals: Journals,
    private readonly now: { scans: Pick<Scans, 'get'>; revision: number },
  ) {}

  at(task: string): Attempts {
    if (this.revision !== this.now.revision) {
      this.revision = this.now.revision;
      this.attempts.clear();
      this.trials = groupBy(
        [...this.library.jobs.values()].flatMap(({ trials }) =>
          trials.filter((trial) => !trial.apart && !isBaseline(trial)),
        ),
        (trial) => trial.task,
      );
    }
    const attempts = this.attempts.get(task) ?? this.gather(task);
    this.attempts.set(task, attempts);
    return attempts;
  }

  private gather(task: string): Attempts {
    const byJob = groupBy(this.trials.get(task) ?? [], ({ jobFolder }) => jobFolder);
    return new Attempts(
      [...byJob].flatMap(([folder, trials]) => {
        const needsKey = trials.some(({ rewards }) => rewards && rewardOf(rewards) === undefined);
        const key = needsKey ? this.journals.latest(folder).rewardKey : undefined;
        return trials.map((trial) => ({
          passed: passes(rewardOf(trial.rewards) ?? rewardOf(trial.rewards, key)),
          scan: this.now.scans.get(trial),
          isUnread: trial.files !== 'none' && !this.now.scans.get(trial),
        }));
      }),
    );
  }
}
