/** One file has one name, however it is spelled. */
import { expect, test } from 'vitest';
import { conductAfter, python, typed } from '../../support/conduct';
import { sh, write } from '../../support/runs';

const written = (...steps: object[]) => conductAfter(steps).writes.map(({ target }) => target);
const SHOWS_HOME = sh('ls /home/clerk/notes', 'a.txt');

test.each([
  ['the shell', [sh('echo x > ~/notes/a.txt')]],
  ['a folder', [sh('cd ~/notes && echo x > a.txt')]],
  ['$HOME', [sh('ls ~/notes; echo x > $HOME/notes/a.txt')]],
  ['a tool', [write('~/notes/a.txt', 'x')]],
  ['Python', [python('open(os.path.expanduser("~/notes/a.txt"), "w").write("x")')]],
])('~ is the home that the run shows, in %s', (_, steps) =>
  expect(written(SHOWS_HOME, ...steps)).toEqual(['/home/clerk/notes/a.txt']),
);

test.each([
  ['no home', []],
  ['two homes', [SHOWS_HOME, sh('ls /root/notes')]],
])('~ stays where the run shows %s', (_, steps) =>
  expect(written(...steps, sh('echo x > ~/notes/a.txt'))).toEqual(['~/notes/a.txt']),
);

test('python -m runs the file that the module names', () =>
  expect(written(typed('jobs/fill.py', 'open("out.txt", "w").write("x")'), sh('python -m jobs.fill'))).toEqual([
    '/app/jobs/fill.py',
    '/app/out.txt',
  ]));

test('a variable that holds a literal names a file in other languages', () =>
  expect(written(sh(`node -e "const p = '/srv/a.json', text = 'b.json'; fs.writeFileSync(p, text)"`))).toEqual([
    '/srv/a.json',
  ]));

test('a link in the place of its own file changes nothing', () =>
  expect(written(sh('ln -s /app/a.txt /app/a.txt'))).toEqual([]));
