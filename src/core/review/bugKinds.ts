import type { FindingKind } from '../analysis/findings';
import type { BugKind } from './vocabulary';

/** The findings that can point at the task, and the kind of bug that each suggests. */
export const BUG_KIND_OF_FINDING: Partial<Record<FindingKind, BugKind>> = {
  'tests-never-ran': 'verifier-setup',
  'verifier-broke': 'verifier-setup',
  'service-down': 'outside-resource',
  'instruction-conflict': 'instruction-contradicts-tests',
  'environment-mismatch': 'environments-differ',
  'unstated-requirement': 'unstated-requirement',
  'near-miss': 'tests-too-strict',
  'unearned-pass': 'tests-too-weak',
  'passed-without-acting': 'tests-too-weak',
  'self-check-passed': 'tests-too-strict',
  'ran-past-verifier': 'limits',
  'git-history': 'leaked-solution',
  'leftover-answer': 'leaked-solution',
  'grader-read': 'leaked-solution',
};
