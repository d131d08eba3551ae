import { byCodePoint } from '../base/files/values';
import { labelOf } from './judgements';
import type { Marks, TrialReview } from './state';
import type { Cause, Verdict } from './vocabulary';

/** Where a trial stands when all reviewers are taken together. */
export interface Standing {
  verdict?: Verdict;
  basis: 'none' | 'agreed' | 'resolved' | 'disputed';
  cause?: Cause;
  /** A judge's label. It never sets the verdict. */
  judgeLabel?: Verdict;
}

export function allMarks(review: TrialReview | undefined): Marks[] {
  return [...(review?.marks.values() ?? [])]
    .filter(({ isFromImport }) => !isFromImport)
    .sort((a, b) => byCodePoint(a.reviewer, b.reviewer));
}

export function votesOf(review: TrialReview | undefined): (Marks & { verdict: Verdict })[] {
  return allMarks(review).filter((marks): marks is Marks & { verdict: Verdict } => marks.verdict !== undefined);
}

export function standingResolution(review: TrialReview | undefined): TrialReview['resolution'] {
  const settled = Object.entries(review?.resolution?.settles ?? {});
  const stands = settled.every(([reviewer, id]) => review?.marks.get(reviewer)?.verdictId === id);
  // Someone who had no say in it and thinks otherwise opens the question again.
  const isChallenged = votesOf(review).some(
    ({ reviewer, verdict }) => verdict !== review?.resolution?.verdict && !settled.some(([name]) => name === reviewer),
  );
  return stands && !isChallenged ? review?.resolution : undefined;
}

export function ownJudgeLabel(review: TrialReview | undefined): Verdict | undefined {
  return review?.judgement && labelOf(review.judgement);
}

const UNREVIEWED: Standing = { basis: 'none' };

export function standingOf(review: TrialReview | undefined): Standing {
  if (!review) return UNREVIEWED;
  const verdicts = new Set(votesOf(review).map(({ verdict }) => verdict));
  const causes = new Set(allMarks(review).flatMap(({ cause, bugId }) => (bugId ? (['task'] as const) : (cause ?? []))));
  const rest = {
    cause: causes.size > 1 ? ('unknown' as const) : [...causes][0],
    judgeLabel:
      ownJudgeLabel(review) ?? review.imported?.judgeLabel ?? (review.clearedByImport ? ('clean' as const) : undefined),
  };
  const resolution = standingResolution(review);
  if (resolution) return { verdict: resolution.verdict, basis: 'resolved', ...rest };
  if (verdicts.size > 1) return { verdict: 'uncertain', basis: 'disputed', ...rest };
  return { verdict: [...verdicts][0], basis: verdicts.size ? 'agreed' : 'none', ...rest };
}

export function isFlaggedByJudge({ judgeLabel }: Standing): boolean {
  return judgeLabel !== undefined && judgeLabel !== 'clean';
}

/** A pass that neither a person nor a judge has cleared. */
export function isUnreviewed(standing: Standing): boolean {
  return standing.verdict === undefined && standing.judgeLabel !== 'clean';
}
