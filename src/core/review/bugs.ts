import { byCodePoint, keysOf } from '../base/files/values';
import type { Audit, AuditedTrial } from './audit';
import { allMarks } from './standing';
import type { BugEdits } from './state';
import type { BugFields } from './stored';

/** One bug, over all the jobs that it reaches. Each of them has a copy in its journals, so that it can travel alone. */
export interface Bug {
  id: string;
  fields: BugFields;
  /** The highest of any field. */
  revision: number;
  trials: AuditedTrial[];
}

export const bugIdsOf = ({ review }: Pick<AuditedTrial, 'review'>): string[] =>
  allMarks(review).flatMap(({ bugId }) => bugId ?? []);

/** Every bug of these jobs, also one that no trial is under. A job that was closed during an edit has the older text. */
export function allBugs(audits: Audit[]): Bug[] {
  const copies = audits.flatMap(({ review }) => [...review.bugs]);
  const latest = new Map<string, BugEdits>(copies.map(([id]) => [id, new Map()]));
  for (const [id, edits] of copies)
    for (const [field, edit] of edits) {
      const { revision = -1, time = '' } = latest.get(id)?.get(field) ?? {};
      if (((edit.revision ?? 0) - revision || byCodePoint(edit.time, time)) > 0)
        latest.get(id)?.set(field, { ...edit, revision: edit.revision ?? 0 });
    }
  const linked = audits.flatMap(({ review, trials }) =>
    review.bugs.size ? trials.filter((audited) => bugIdsOf(audited).length) : [],
  );
  return [...latest].map(([id, edits]) => ({
    id,
    fields: fieldsOf(edits),
    revision: Math.max(0, ...[...edits.values()].map(({ revision = 0 }) => revision)),
    trials: linked.filter((audited) => bugIdsOf(audited).includes(id)),
  }));
}

/** The bugs that cover at least one trial. */
export const bugsOf = (audits: Audit[]): Bug[] => allBugs(audits).filter(({ trials }) => trials.length);

function fieldsOf(edits: BugEdits): BugFields {
  return Object.fromEntries([...edits].map(([field, { fields }]) => [field, fields[field]]));
}

/** What a job's copy lacks of these fields. */
export function fieldsLacking(copy: BugEdits | undefined, fields: BugFields): BugFields {
  const own = copy ? fieldsOf(copy) : {};
  const differing = keysOf(fields as Required<BugFields>).filter((field) => fields[field] !== own[field]);
  return Object.fromEntries(differing.map((field) => [field, fields[field]]));
}
