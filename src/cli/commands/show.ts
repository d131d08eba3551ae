import { describeProblem, InputError } from '../../core/base/files/errors';
import { plural } from '../../core/base/text/format';
import { locateTrial } from '../../core/records/harbor/locate';
import { processOutcome } from '../../core/records/harbor/outcome';
import { settingsOf } from '../../core/records/harbor/settings';
import { agentLogOf, loadTrial, type Trial } from '../../core/records/harbor/trial';
import { bestUsage } from '../../core/records/harbor/usage';
import { recordedInstruction } from '../../core/records/task/instruction';
import { systemPrompt } from '../../core/records/trajectory/instruction';
import { countSteps, type Action, type Step } from '../../core/records/trajectory/model';
import { detailText, indent, stepText } from '../../core/records/trajectory/texts';
import { countTests } from '../../core/records/verifier/model';
import { readVerifiers } from '../../core/records/verifier/read';
import { addCounts } from '../../core/records/verifier/runners/runner';
import { covers, formatEvidence } from '../../core/review/evidence';
import { readSteps } from '../../core/review/verdicts';
import { openStore, type CommonOptions } from '../input';
import { print, printJson } from '../output';
import { describeReward, trialJson } from './trials';

function actionJson(action: Action): unknown {
  const { kind, tool, command, path, subject, urls, description, cwd, output, exitCode, status } = action;
  const rest = {
    detail: detailText(action),
    changes: action.changes,
    other_arguments: action.otherArguments,
    uninterpreted: action.uninterpreted,
  };
  const ending = { output, exit_code: exitCode, status, ran: status !== 'not-run' };
  return { kind, tool, command, path, subject, urls, description, cwd, ...rest, ...ending };
}

function stepJson({ ref, source, message, reasoning, actions, looseResults, copied, depth }: Step): unknown {
  return {
    id: ref.step,
    document: ref.document,
    source,
    message,
    reasoning,
    actions: actions.map(actionJson),
    results: looseResults.length ? looseResults.map(({ output }) => output) : undefined,
    copied,
    depth: depth || undefined,
  };
}

function printSteps(steps: Step[]): void {
  for (const step of steps.filter(({ copied }) => !copied))
    print('', `Step ${formatEvidence(step.ref)}, ${step.source}`, ...[stepText(step)].filter(Boolean));
}

/** A lone file that is no trajectory is unreadable input. A trial with a broken one is still a trial. */
export function loadReadable(target: string): Trial {
  const trial = loadTrial(locateTrial(target));
  if (trial.summary.files === 'lone' && !trial.trajectory.documents.length)
    throw new InputError(`${target}: ${trial.problems[0]?.message ?? 'is unreadable'}`);
  return trial;
}

export function show(target: string, options: CommonOptions & { steps?: string }): void {
  const trial = loadReadable(target);
  const { summary, trajectory, problems } = trial;
  const wanted = options.steps === undefined ? undefined : readSteps(options.steps);
  const steps = trajectory.steps.filter(({ ref }) => wanted?.some((item) => covers(item, ref)) ?? true);
  if (wanted && !steps.length)
    throw new InputError(
      `${summary.name} has no step ${options.steps}. It has ${plural(countSteps(trajectory.steps), 'step')}.`,
    );
  if (wanted && !options.json) return printSteps(steps);
  const { rewardKey } = openStore(options).read(summary.jobFolder);
  const verifiers = readVerifiers(trial, problems);
  const counts = verifiers.reduce((sum, verifier) => addCounts(sum, verifier.counts), countTests([]));
  const settings = settingsOf(summary.config);
  const instruction = recordedInstruction(trial)?.text;
  const tests = verifiers.flatMap((verifier) =>
    verifier.tests.map(({ name, status, assertion }) => ({ name, status, assertion, stage: verifier.stage })),
  );
  const { input = null, cached = null, output = null, cost = null } = bestUsage(trial);
  const log = agentLogOf(trial);
  const absent = trajectory.documents.length
    ? []
    : [
        summary.files === 'none'
          ? 'the trial has no files'
          : `there is no trajectory${log ? `; the agent's log is ${log}` : ''}`,
      ];
  const invalid = summary.rewardValid === false ? ['Harbor marks the reward as not valid'] : [];
  const notes = [...problems.map(describeProblem), ...absent, ...invalid];
  if (options.json) {
    return printJson({
      ...trialJson(summary, rewardKey),
      steps: steps.map(stepJson),
      tokens: { input, cached, output },
      cost_usd: cost,
      tests,
      test_counts: counts,
      instruction: instruction ?? null,
      system_prompt: systemPrompt(trajectory.steps) || null,
      reward_valid: summary.rewardValid ?? null,
      settings: settings.map(({ label, detail }) => ({ label, detail })),
      problems: notes,
    });
  }
  print(
    `${summary.name}: reward ${describeReward(summary, rewardKey)}, ${processOutcome(summary)}, ${plural(countSteps(trajectory.steps), 'step')}`,
  );
  for (const { label, detail } of settings) print(`Set: ${label} (${detail})`);
  if (summary.terminalBench && instruction) print('', 'Instruction:', indent(instruction, '  '));
  printSteps(steps);
  if (counts.total) print('', `${counts.passed} of ${plural(counts.total, 'test')} passed`);
  for (const test of tests.filter(({ status }) => status === 'failed'))
    print(`FAILED ${test.name}`, indent(test.assertion ?? ''));
  if (notes.length) print('', 'Problems:', ...notes.map((note) => `  ${note}`));
}
