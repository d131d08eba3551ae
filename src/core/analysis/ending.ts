import { reporting } from '../base/files/folder';
import { asFields, asNumber } from '../base/files/values';
import type { Run } from '../effects/model';
import type { TrialSummary } from '../records/harbor/model';
import type { Trial } from '../records/harbor/trial';
import type { Action, Step } from '../records/trajectory/model';
import { agentRecord } from './agentRecord';
import type { Ending } from './labels';

export interface TrialEnding {
  ending: Ending;
  /** The agent's last step. */
  step?: Step;
  /** The error's own words. */
  quote?: string;
  wasKilled?: boolean;
}

const FINISHING_TOOL = /^(?:done|return_result|terminate)$|(?:^|_)(?:submit|finish|complet(?:e|ion)|final)(?:_|$)/i;
/** A harness ends the run when it sees this in a command. */
const FINISHING_WORD = /\b(?:COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT_FINAL_OUTPUT)/;
const PROVIDER_EXCEPTION =
  /Api(?:[A-Z]|$)|API[A-Z]|RateLimit|Overloaded|ContextLength|ContextWindow|OutputLength|Authentication|BadRequest|ServiceUnavailable|InternalServer|ModelNotFound|litellm/;
const PROVIDER_MESSAGE =
  /^\W{0,3}(?:API Error|(?:\w+\.){0,3}\w*(?:RateLimit|APIConnection|APIStatus|ServiceUnavailable|Overloaded)Error|Error(?: code)?:? [45]\d\d\b|stream (?:error|disconnected)|Credit balance is too low|Prompt is too long|You(?:'ve| have) (?:hit|exceeded|reached) your|unexpected status [45]\d\d|Request timed out|Invalid API key|LLM request (?:failed|timed out))/i;
const AT_THE_LIMIT =
  /\b(?:reached|exceeded|hit) (?:the )?max(?:imum)?[ _](?:number of )?(?:turns|steps|iterations?|episodes)|LimitsExceeded|error_max_turns/i;
/** A sentence that says what comes next. */
export const ANNOUNCES =
  /^\W*(?:(?:now|next|first|then),? )?(?:let me(?! know)|let's|I(?:'ll| will|'m going to| need to))\b/i;
/** These come after the agent has ended. */
const OF_THE_VERIFIER = /Verifier|Reward|AddTestsDir/;

export const finishes = ({ tool, status, kind, command = '' }: Action): boolean =>
  status !== 'not-run' && ((kind === 'other' && FINISHING_TOOL.test(tool)) || FINISHING_WORD.test(command));

/** Its last sentence leads to a call that never came. To announce the submission is to be done. */
function breaksOff(message: string): boolean {
  const last =
    message
      .trim()
      .slice(-600)
      .split(/(?<=[.!?])\s+|\n/)
      .at(-1) ?? '';
  return (ANNOUNCES.test(last) || last.endsWith(':')) && !/\bsubmi/i.test(last);
}

/** What Harbor's result alone says, where it says anything. */
export function recordedEnding({ exception }: Pick<TrialSummary, 'exception'>): Ending | undefined {
  if (!exception || OF_THE_VERIFIER.test(exception.type)) return undefined;
  if (exception.type === 'AgentTimeoutError') return 'timed-out';
  return PROVIDER_EXCEPTION.test(exception.type) ? 'model-error' : 'error';
}

function stepLimit(trial: Trial): number | undefined {
  const settings = { ...asFields(asFields(trial.summary.config?.agent).kwargs), ...agentRecord(trial, 'usage.json') };
  return asNumber(
    settings.max_steps ?? settings.max_turns ?? settings.max_episodes ?? settings.max_iterations ?? settings.step_limit,
  );
}

/** Harbor keeps the exit code of each command that starts an installed agent, and grades the trial whatever it is. */
function killedWith({ folder, problems }: Trial): string | undefined {
  let code: string | undefined;
  for (let index = 0; folder?.has(`agent/command-${index}`); index++) {
    const file = `agent/command-${index}/return-code.txt`;
    code = reporting(file, problems, () => folder.text(file))?.trim();
  }
  return code === '137' || code === '143' ? code : undefined;
}

/** An agent whose provider fails just exits. The error is in the last lines that it printed. */
function providerErrorAtExit({ folder, summary, problems }: Trial): string | undefined {
  const file = `agent/${summary.agent ?? ''}.txt`;
  const printed = reporting(file, problems, () => folder?.log(file)) ?? summary.exception?.message ?? '';
  const lines = printed.slice(-4000).trim().split('\n').slice(-4);
  return lines
    .map((line) => /"(?:message|result)": ?"((?:\\.|[^"\\]){1,300})/.exec(line)?.[1] ?? line)
    .findLast((line) => PROVIDER_MESSAGE.test(line));
}

export function endingOf(trial: Trial, runs: Run[]): TrialEnding {
  const { summary, trajectory } = trial;
  const steps = trajectory.steps.filter(({ copied, depth, submission }) => !copied && depth === 0 && !submission);
  const turns = steps.filter(({ source }) => source === 'agent');
  const step = turns.at(-1);
  const recorded = recordedEnding(summary);
  const last = steps.at(-1);
  if (last && last.source !== 'user' && !last.actions.length && PROVIDER_MESSAGE.test(last.message))
    return { ending: 'model-error', step: last, quote: last.message };
  const refusal = recorded === 'error' ? providerErrorAtExit(trial) : undefined;
  if (refusal) return { ending: 'model-error', step, quote: refusal };
  if (recorded)
    return {
      ending: recorded,
      step,
      quote: [summary.exception?.type, summary.exception?.message].filter(Boolean).join(': '),
    };
  const signal = killedWith(trial);
  if (signal)
    return { ending: 'error', step, quote: `The agent's command ended with exit code ${signal}.`, wasKilled: true };
  if (!step) return { ending: 'unknown' };
  const acted = turns.findLast(({ actions }) => actions.length);
  const hasSubmitted =
    acted?.actions.some(finishes) === true ||
    runs.some((run) => run.at.step === acted && run.program === 'submit' && run.ran !== 'no');
  if (hasSubmitted || /\btask[ _]complete"?: true\W{0,5}$/i.test(step.message.slice(-60)))
    return { ending: 'finished', step };
  if (
    turns.length >= (stepLimit(trial) ?? Infinity) ||
    (last !== step && AT_THE_LIMIT.test(last?.message.slice(0, 300) ?? ''))
  )
    return { ending: 'step-limit', step };
  // An empty answer does not say whether the work was over. Claude Code has a stand-in for one.
  if (!step.actions.length && /^(?:\(no content\))?$/.test(step.message.trim())) return { ending: 'unknown', step };
  // Most agents end by answering without a call. Where the harness then asked for one, the work was not over.
  const isAnswer =
    !step.actions.length &&
    !breaksOff(step.message) &&
    !step.looseResults.length &&
    (last === step || last?.source === 'system');
  return { ending: isAnswer ? 'finished' : trajectory.gaps.length ? 'unknown' : 'stopped', step };
}
