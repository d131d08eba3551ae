import { InputError } from '../../core/base/files/errors';
import { derive, flatten } from '../../core/base/files/reads';
import { keysOf } from '../../core/base/files/values';
import { describeJudged } from '../../core/review/staleness';
import type { Change } from '../../core/review/stored';
import { readTypedEvidence } from '../../core/review/verdicts';
import { parseVerdict, VERDICT_LABELS } from '../../core/review/vocabulary';
import { openStore, type CommonOptions } from '../input';
import { print, printJson } from '../output';
import { loadReadable } from './show';

export function mark(target: string, word: string, options: CommonOptions & { reason?: string; steps?: string }): void {
  const verdict = parseVerdict(word);
  if (!verdict) throw new InputError(`"${word}" is no verdict; use one of ${keysOf(VERDICT_LABELS).join(', ')}`);
  const { value: loaded, reads } = derive(() => loadReadable(target));
  const { name: trial, jobFolder } = loaded.summary;
  const changes: Change[] = [{ type: 'verdict', trial, verdict, ...describeJudged(loaded, flatten(reads).stamps) }];
  if (options.reason !== undefined) changes.push({ type: 'reason', trial, reason: options.reason });
  if (options.steps !== undefined)
    changes.push({ type: 'evidence', trial, evidence: readTypedEvidence(options.steps, loaded) });
  const store = openStore(options);
  store.append(jobFolder, changes);
  if (options.json) printJson({ trial_name: trial, verdict, reviewer: store.reviewer });
  else print(`Saved: ${trial} is ${verdict}, says ${store.reviewer}.`);
}
