import path from 'node:path';
import { recordedEnding } from '../../core/analysis/ending';
import { REASON_LABELS } from '../../core/analysis/labels';
import { summaryText } from '../../core/analysis/summary/wording';
import { OUTCOME_LABELS, outcomeOf } from '../../core/records/harbor/outcome';
import type { AuditedTrial } from '../../core/review/audit';
import { scanPath } from '../engine';
import type { CommonOptions } from '../input';
import { stepJson, titleOf } from '../naming';
import { print, printJson } from '../output';

export async function summary(target: string, options: CommonOptions): Promise<void> {
  const {
    services: { view },
    trials,
  } = await scanPath(target, { reviewDir: options.reviewDir && path.resolve(options.reviewDir) });
  const rows = trials.map((audited) => {
    const { trial, reward } = audited;
    const { summary: facts, failure } = view.scan(audited) ?? {};
    return {
      trial_name: trial.name,
      path: trial.files === 'none' ? null : trial.address,
      task: trial.task,
      reward: reward ?? null,
      text: facts
        ? summaryText(facts)
        : `unseen: ${trial.files === 'none' ? 'the trial has no files' : 'the trial could not be read'}`,
      ending: facts?.ending ?? recordedEnding(trial) ?? 'unknown',
      deliverables: (facts?.deliverables ?? []).map(({ path, step, origin, isNamed }) => ({
        path,
        step: step ? stepJson(step) : null,
        origin: origin ?? null,
        named: isNamed,
      })),
      supplied_changed: (facts?.suppliedChanged ?? []).map(({ path, steps }) => ({ path, steps: steps.map(stepJson) })),
      hosts: facts?.hosts ?? [],
      stands_out: view.standsOut(audited),
      failure: failure
        ? { reason: failure.reason, message: failure.message, steps: failure.steps.map(stepJson) }
        : null,
    };
  });
  if (options.json) return printJson(rows);
  for (const [index, { text, stands_out: reasons, failure }] of rows.entries()) {
    const { trial, reward } = trials[index] as AuditedTrial;
    print(
      `${titleOf(trial)}  ${OUTCOME_LABELS[outcomeOf(reward)].toLowerCase()}`,
      `    ${text}`,
      ...(reasons.length ? [`    Stands out: ${reasons.join('; ')}`] : []),
      ...(failure ? [`    ${REASON_LABELS[failure.reason]}: ${failure.message}`] : []),
    );
  }
}
