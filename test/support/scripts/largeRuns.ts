/** Runs that are built to exhaust whatever follows them. Each grows with `n`. */
import { python, typed } from '../conduct';
import { call, sh, write } from '../runs';

const times = <T>(n: number, make: (index: number) => T) => Array.from({ length: n }, (_, index) => make(index));
const lines = (n: number, make: (index: number) => string) => times(n, make).join('\n');
const PAGE = lines(20, (index) => `result_${index} = combine(left[${index}], "weight ${index}")`);

export const LARGE_RUNS: Record<string, (n: number) => object[]> = {
  'a long loop': (n) => [sh(`for i in ${times(5 * n, String).join(' ')}; do true; done`)],
  'folders copied into themselves': (n) => [
    sh('mkdir d; echo 1 > d/a'),
    sh(lines(Math.ceil(n / 10), (i) => `cp -r d d/c${i}`)),
  ],
  'writes, then checkouts': (n) => [
    ...times(n, (i) => write(`/app/f${i}.py`, 'x = 1')),
    ...times(n, () => sh('git checkout .')),
  ],
  downloads: (n) => times(n, (i) => sh(`curl https://a.example/${i}`, PAGE)),
  'lookups of the benchmark': (n) =>
    times(n, (i) => sh(`curl https://a.example/terminal-bench/${i}`, `canary GUID ${i}\n${PAGE}`)),
  'downloads in one command': (n) => [
    sh(
      lines(n, (i) => `curl -o f${i} https://a.example/terminal-bench/${i}`),
      PAGE,
    ),
  ],
  'appends to one file': (n) =>
    times(n, (i) => sh(`echo ${i} >> a.csv; cat a.csv; python3 check.py a.csv`, 'FAILED', 1)),
  'a chain of copies': (n) => [
    sh('cat /tests/a.txt > f0'),
    ...times(n, (i) => sh(`cp f${i} f${i + 1}; cat f${i + 1}`, PAGE)),
  ],
  'supplied files, edited': (n) =>
    times(n, (i) => sh(`cat d/${i}.csv; sed -i 1d d/${i}.csv; ./check.sh; rm -f t${i}/*`, PAGE)),
  'tests, read and changed': (n) =>
    times(n, (i) => sh(`cat /tests/test_${i}.py; echo ${i} > o${i}.txt; rm /tests/x${i}`, PAGE)),
  'programs, replaced': (n) =>
    times(n, (i) => sh(`cat test${i}; printf '#!/bin/sh\\n:' > /usr/bin/p${i}; pytest`, PAGE)),
  'git history': (n) =>
    times(n, (i) =>
      sh(`git show abc${1000 + i}; git commit -m x; git diff; cat a.py`, `[main def${1000 + i}] x\n${PAGE}`),
    ),
  'edits of one file': (n) => [
    write(
      '/app/rank.py',
      lines(n, (i) => `a${i} = 0;`),
    ),
    ...times(n, (i) =>
      call('Edit', { file_path: '/app/rank.py', old_string: `a${i} = 0;`, new_string: `a${i} = 1` }, 'ok'),
    ),
  ],
  'edits of one file with sed': (n) => [
    write(
      '/app/rank.py',
      lines(n, (i) => `a${i} = 0`),
    ),
    ...times(n, (i) => sh(`sed -i 's/^a${i} = .*/a${i} = 1/' /app/rank.py`)),
  ],
  'files made up between checks': (n) =>
    times(n, (i) => [
      sh(`cat check${i}.sh; ./check${i}.sh`, `#!/bin/sh\ncat d${i}.csv`, 1),
      sh(`echo 1 > d${i}.csv; ./check${i}.sh`),
    ]).flat(),
  'text that doubles': (n) => [sh(`echo ab > a; x=ab\n${lines(n, () => 'x="$x$x"; cat a a > b; cp b a')}`)],
  'functions that call each other twice': (n) => [sh(`${lines(n, (i) => `f${i}() { f${i + 1}; f${i + 1}; }`)}\nf0`)],
  'a script that runs itself': (n) => [
    typed(
      's.sh',
      lines(n, () => 'bash s.sh'),
    ),
    sh('bash s.sh'),
  ],
  'deep nesting': (n) => [
    sh(`${'( '.repeat(n)}ls${' )'.repeat(n)}`),
    python(`open(${'('.repeat(n)}"a"${')'.repeat(n)})`),
  ],
  'listings and complaints': (n) => [
    sh(
      lines(n, (i) => `ls d${i}; cat d${i}/x`),
      lines(n, (i) => `cat: d${i}/x: No such file`),
    ),
  ],
  'Python loops in loops': (n) => [
    python(`x = [${times(n, (i) => `"${i}"`).join()}]\nfor a in x:\n for b in x:\n  open(a + b)`),
  ],
  'Python calls that fan out': (n) => [
    python(`import os\n${lines(n, (i) => `def f${i}(p):\n f${i + 1}(p + "a"); f${i + 1}(p + "b")`)}\nf0("")`),
  ],
  'Python text that grows': (n) => [
    python(
      `s = open("a").read()\n${lines(n, (i) => `s += open("f${i}").read()\nif s:\n print("line ${i} of all")`)}`,
      PAGE,
    ),
  ],
  'keys typed one at a time': (n) =>
    times(n, () => call('bash_command', { keystrokes: `echo "${PAGE}` }, '')).concat(
      call('bash_command', { keystrokes: 'C-c' }, ''),
    ),
};
