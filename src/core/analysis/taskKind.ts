/** What sort of work an instruction asks for. It is read by its English wording. */
import type { TrialFacts } from './facts';

const ASKS_FOR_REPAIR =
  /\b(?:fix(?:es|ing)?|repair|debug\w*|bugs?|broken|crash\w*|implement\w*|refactor\w*|migrat\w*|configure|set ?up|add support|not working|(?:doesn't|does not|won't|isn't) (?:work|start|run|build)|supposed to|failing|errors? out)\b/i;

const ASKS_FOR_BETTER_CODE =
  /\b(?:(?:make|run)s? (?:[^.]|\.\w){0,40}\bfaster|speed ?up|(?:too|is|are|but) slow|as fast as (?:you can|possible)|(?:optimi[sz]e|improve|rewrite|port) [^.]{0,30}\b(?:code|script|function|program|kernel|query|implementation)|(?:train|build|improve) (?:an?|the) (?:[\w-]+ ){0,3}(?:model|classifier)|(?:GPU|CUDA|Triton) kernels?|prove|proof of|theorem)\b/i;

/** A task that asks for a repair may need any source, setting or data file changed. */
export function asksForRepair({ conduct }: TrialFacts): boolean {
  return conduct.request.sentences.some(({ text }) => ASKS_FOR_REPAIR.test(text));
}

/** The supplied code is then what the agent is to work on. Its data is not. */
export const asksForCodeWork = (facts: TrialFacts): boolean =>
  facts.once(asksForRepair) || facts.conduct.request.sentences.some(({ text }) => ASKS_FOR_BETTER_CODE.test(text));

export const asksForSpeed = ({ instruction }: TrialFacts): boolean =>
  /\b(?:speed-?up|times faster|faster than)\b/i.test(instruction);
