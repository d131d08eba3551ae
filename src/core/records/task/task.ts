import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { describeError, InputError, type Problem } from '../../base/files/errors';
import { Folder, reporting } from '../../base/files/folder';
import { Memo } from '../../base/files/reads';
import { asFields, asList, asName, type Fields } from '../../base/files/values';
import { library } from '../../base/libraries';

export interface Task {
  folder: Folder;
  name: string;
  layout: 'harbor' | 'terminal-bench-1';
  instruction: string;
  limits: [string, string][];
  workdir?: string;
  /** File names within the task. */
  tests: string[];
  solution: string[];
  /** The solution's entry scripts in the order that they run. */
  solveScripts: string[];
  problems: Problem[];
}

export const CANARY = /BENCHMARK DATA SHOULD NEVER APPEAR|canary GUID/;

/** A run can name any path, so a folder counts only if it has a task's own files. */
export function isTaskFolder(directory: string): boolean {
  const folder = new Folder(directory);
  if (folder.has('task.toml')) return folder.has('instruction.md') || folder.has('steps');
  return (
    folder.has('task.yaml') &&
    ['solution.sh', 'solution.yaml', 'run-tests.sh', 'tests'].some((name) => folder.has(name))
  );
}

/** Harbor hides leading canary comments from the agent. */
function withoutCanary(instruction: string): string {
  const lines = instruction.split(/\r\n?|\n/);
  const start = lines.findIndex(
    (line) => line.trim() && !(/^(?:<!--|#)/.test(line) && (CANARY.test(line) || /canary/i.test(line))),
  );
  return lines.slice(Math.max(0, start)).join('\n').trim();
}

function limitsOf(entries: [string, unknown, string?][]): Task['limits'] {
  return entries.flatMap(([label, value, unit = '']): Task['limits'] =>
    typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'
      ? [[label, `${value}${unit}`]]
      : [],
  );
}

function readSettings(folder: Folder, file: string, parse: (text: string) => unknown, problems: Problem[]): Fields {
  try {
    return asFields(parse(folder.text(file, undefined, problems) ?? ''));
  } catch (error) {
    problems.push({ file, message: describeError(error).split('\n')[0] ?? '' });
    return {};
  }
}

/** `[task].name`, which need not be the folder's name. */
export function declaredName(directory: string): string | undefined {
  return asName(asFields(readSettings(new Folder(directory), 'task.toml', parseToml, []).task).name);
}

export function readTaskFile(task: Pick<Task, 'folder' | 'problems'>, file: string): string | undefined {
  const text = reporting(file, task.problems, () => task.folder.text(file));
  // Git on Windows checks scripts out with CRLF; the container ran them with LF.
  return text?.includes('\0') ? undefined : text?.replaceAll('\r\n', '\n');
}

function dockerWorkdir(dockerfile: string | undefined): string | undefined {
  const folders = [...(dockerfile ?? '').matchAll(/^WORKDIR[ \t]+"?([^\s"]+)/gim)].map(([, folder = '']) => folder);
  return folders.length ? path.posix.resolve('/', ...folders) : undefined;
}

const tasks = new Memo<Task>(2000);

/** The same object for as long as its files stay as they are. */
export const readTask = (directory: string): Task => tasks.get(directory, () => readAnew(directory));

function readAnew(directory: string): Task {
  if (!isTaskFolder(directory)) {
    throw new InputError(`${directory}: is not a task; it has neither task.toml with instruction.md, nor task.yaml`);
  }
  const folder = new Folder(directory);
  const base = { folder, name: path.basename(directory), problems: [] as Problem[] };
  const filesIn = (name: string): string[] =>
    folder
      .list(name, 300)
      .map((file) => file.name)
      .filter((file) => !file.includes('__pycache__'));
  const present = (...files: string[]): string[] => files.filter((file) => folder.has(file));

  if (!folder.has('task.toml')) {
    const settings = readSettings(
      folder,
      'task.yaml',
      (text) => library('yaml').parse(text, { logLevel: 'error' }),
      base.problems,
    );
    const described = asFields(Array.isArray(settings.descriptions) ? settings.descriptions[0] : undefined).description;
    return {
      ...base,
      layout: 'terminal-bench-1',
      instruction: (asName(settings.instruction ?? described) ?? '').trim(),
      limits: limitsOf([
        ['Agent timeout', settings.max_agent_timeout_sec, ' s'],
        ['Verifier timeout', settings.max_test_timeout_sec, ' s'],
      ]),
      workdir: dockerWorkdir(readTaskFile(base, 'Dockerfile')),
      tests: [...present('run-tests.sh'), ...filesIn('tests')],
      solution: present('solution.sh', 'solution.yaml'),
      solveScripts: present('solution.sh'),
    };
  }
  const settings = readSettings(folder, 'task.toml', parseToml, base.problems);
  const environment = asFields(settings.environment);
  const declared = Array.isArray(settings.steps)
    ? settings.steps.flatMap((step) => asName(asFields(step).name) ?? [])
    : [];
  const stages = (declared.length ? declared : folder.entries('steps').map(({ name }) => name)).map(
    (name) => `steps/${name}/`,
  );
  const instructions = ['', ...stages].flatMap((prefix) => {
    const file = `${prefix}instruction.md`;
    const text = reporting(file, base.problems, () => folder.text(file, undefined, base.problems));
    return text === undefined ? [] : [(prefix && `## ${prefix.slice(6, -1)}\n\n`) + withoutCanary(text)];
  });
  const entryScript = (prefix: string): string[] =>
    present(`${prefix}solution/solve.sh`, `${prefix}solution/solve.bat`).slice(0, 1);
  const stageScripts = stages.flatMap(entryScript);
  return {
    ...base,
    layout: 'harbor',
    instruction: instructions.join('\n\n'),
    limits: limitsOf([
      ['Agent timeout', asFields(settings.agent).timeout_sec, ' s'],
      ['Verifier timeout', asFields(settings.verifier).timeout_sec, ' s'],
      ['Verifier environment', asFields(settings.verifier).environment_mode],
      ['CPUs', environment.cpus],
      ['Memory', environment.memory_mb ?? environment.memory, environment.memory_mb ? ' MB' : ''],
      ['Storage', environment.storage_mb ?? environment.storage, environment.storage_mb ? ' MB' : ''],
      ['GPUs', environment.gpus],
      ['Network', environment.network_mode],
      ['Allowed hosts', asList(environment.allowed_hosts).join(', ') || undefined],
      ...(['Agent', 'Verifier'] as const).flatMap((phase): [string, unknown][] => {
        const { network_mode: mode, allowed_hosts: hosts } = asFields(settings[phase.toLowerCase()]);
        return [
          [`${phase}'s network`, mode],
          [`${phase}'s allowed hosts`, asList(hosts).join(', ') || undefined],
        ];
      }),
      ['Internet allowed', environment.allow_internet],
      ['Image', environment.docker_image],
    ]),
    workdir: asName(environment.workdir) ?? dockerWorkdir(readTaskFile(base, 'environment/Dockerfile')),
    tests: ['', ...stages].flatMap((prefix) => filesIn(`${prefix}tests`)),
    solution: ['', ...stages].flatMap((prefix) => filesIn(`${prefix}solution`)),
    solveScripts: stageScripts.length ? stageScripts : entryScript(''),
  };
}

/** The task's canary line, which must travel with any quotation of its oracle. */
export function canaryLines(task: Task): string[] {
  for (const file of [...task.solveScripts, 'instruction.md', 'task.toml', 'task.yaml', ...task.tests]) {
    const lines = readTaskFile(task, file)
      ?.split('\n')
      .filter((line) => CANARY.test(line));
    if (lines?.length) return lines;
  }
  return [];
}

export interface TestSource {
  file: string;
  /** Counted from 1. */
  line: number;
}

/** Where each test function of the task is defined. */
export function testSources(task: Task): Map<string, TestSource> {
  const sources = new Map<string, TestSource>();
  for (const file of task.tests.filter((name) => /\.(?:py|go|rs|sh|[jt]sx?)$/.test(name))) {
    readTaskFile(task, file)
      ?.split('\n')
      .forEach((text, index) => {
        const match = /^\s{0,40}(?:(?:async )?(?:def|func|fn|function) (\w+)|(?:it|test)\(["'`]([^"'`]+))/.exec(text);
        const name = match?.[1] ?? match?.[2];
        if (name && !sources.has(name)) sources.set(name, { file, line: index + 1 });
      });
  }
  return sources;
}
