import type { StepRef } from '../../src/core/records/trajectory/model';
import { covers, formatEvidence, stepKey } from '../../src/core/review/evidence';
import type { Evidence } from '../../src/core/review/stored';
import type { Skeleton } from '../../src/protocol/views/steps';

/** Translates between a step's place in the list and its name in evidence. */
export class StepIndex {
  private byKey: Map<string, number> | undefined;

  constructor(readonly skeleton: Skeleton) {}

  get length(): number {
    return this.skeleton.ids.length;
  }

  ref(index: number): StepRef {
    const { document, pointer } = this.skeleton.special[index] ?? {};
    return {
      ...(document !== undefined && { document }),
      step: this.skeleton.ids[index] ?? 0,
      ...(pointer !== undefined && { pointer }),
    };
  }

  indexOf(ref: StepRef): number | undefined {
    if (!this.byKey) {
      this.byKey = new Map();
      for (let index = this.length - 1; index >= 0; index--) {
        const own = this.ref(index);
        this.byKey.set(stepKey(own), index).set(formatEvidence(own), index);
      }
    }
    return this.byKey.get(stepKey(ref)) ?? this.byKey.get(formatEvidence({ document: ref.document, step: ref.step }));
  }

  /** Such as `12-14`, or `cont-1 · 3` outside the main trajectory. */
  label(item: Evidence): string {
    const range = formatEvidence({ ...item, document: undefined });
    return item.document === undefined
      ? range
      : `${this.skeleton.special[this.indexOf(item) ?? -1]?.title ?? item.document} · ${range}`;
  }

  covered(evidence: Evidence[]): Set<number> {
    const indices = new Set<number>();
    for (let index = 0; evidence.length && index < this.length; index++) {
      const ref = this.ref(index);
      if (evidence.some((item) => covers(item, ref))) indices.add(index);
    }
    return indices;
  }
}
