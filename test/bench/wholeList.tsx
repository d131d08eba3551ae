/** Draws a whole list of passes with the product's own components. The product draws only the rows in view. */
import { render } from 'preact';
import type { PassesView } from '../../src/protocol/views/passes';
import { PassRowView } from '../../webview/job/passes/PassRowView';
import { TaskHead } from '../../webview/job/passes/TaskHead';

const nothing = () => {};
const actions = { onFile: nothing, onSelect: nothing, onVerdict: nothing };

/** Returns the text on screen, without the three verdict buttons of each row. */
(window as any).drawPasses = ({ groups }: PassesView) => {
  const list = document.body.appendChild(document.createElement('div'));
  render(
    groups.flatMap((group) => [
      <TaskHead group={group} showsInstruction={false} onInstruction={nothing} />,
      ...group.rows.map((row) => <PassRowView row={row} isSelected={false} file={undefined} {...actions} />),
    ]),
    list,
  );
  for (const buttons of list.querySelectorAll('.pass-verdicts')) buttons.remove();
  // A margin, not a space, parts the facts of a line.
  for (const fact of list.querySelectorAll('li')) fact.append(' ');
  return list.innerText;
};
