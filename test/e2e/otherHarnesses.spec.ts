import fs from 'node:fs';
import path from 'node:path';
import { saved, zip } from '../support/archives';
import { expect, test } from '../support/editorTest';

const messages = [
  { role: 'user', content: 'Name the river.' },
  {
    role: 'assistant',
    content: '',
    tool_calls: [{ id: 'a', function: 'submit', arguments: { answer: 'Alder Brook' } }],
  },
];
const sample = (id: number, value: string): [string, unknown] => [
  `samples/${id}_epoch_1.json`,
  { id, epoch: 1, target: 'Alder Brook', messages, scores: { match: { value } } },
];

test('a log of many runs is unpacked beside itself and reviewed, and a filter outlasts a reload', async ({
  editor,
}) => {
  const workspace = editor.newFolder();
  const header = { status: 'success', eval: { task: 'rivers' } };
  const file = saved('rivers.eval', zip([['header.json', header], sample(1, 'C'), sample(2, 'I')]), workspace);
  await editor.open(workspace);
  await editor.openFile(file);
  await editor.dialogButton(/^Unpack$/).click();
  await expect(editor.view.getByRole('tabpanel')).toContainText(/1 of 2 passed[^]*Unpacked from rivers\.eval/);
  // The file's own tab closes, which moves the focus.
  await expect(editor.page.locator('.tabs-container .tab')).toHaveCount(1);
  await editor.tab('Passes');
  await editor.expectFocus();
  await expect(editor.view.locator('.reading')).toContainText(/the answer[^]*Alder Brook/);
  await editor.keys('c');
  await editor.saved();
  expect(fs.readdirSync(path.join(workspace, 'rivers'))).toContain('review.first.jsonl');

  await editor.ask('Filter Trials by Name');
  await editor.answer('rivers-2');
  await expect(editor.row('rivers-1')).toBeHidden();
  await editor.openTrial('rivers-2');
  await editor.reload();
  await expect(editor.page.locator('.sidebar')).toContainText(/Filter:.*rivers-2/);
  // The job's tab was restored in the background.
  await editor.openOverview();
  await expect(editor.page.locator('.tabs-container .tab')).toHaveText([/rivers-2/, /Overview/]);
});
