import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { TaskView } from '../../../src/protocol/views/trial';
import { Button, Callout, Disclosure } from '../../controls/basics';
import { attempt, toast } from '../../controls/Toast';
import { trialHost } from '../../shared/host';
import { Code } from '../../text/Code';
import { useTrial } from '../context';

const VERSION_WORDS = {
  confirmed: 'Version confirmed.',
  differs: 'Version not confirmed.',
  unconfirmed: 'Version not confirmed.',
  'other-task': '',
};
const VERSION_KINDS = { confirmed: 'info', unconfirmed: 'info', differs: 'warning', 'other-task': 'error' } as const;

function Copyable({ title, text }: { title: string; text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <div class="copyable">
      <div class="row">
        <span class="muted">{title}</span>
        <span class="spacer" />
        <Button
          icon="copy"
          label={`Copy: ${title}`}
          onClick={() => attempt(trialHost.copy({ text }).then(() => toast('Copied.')))}
        />
      </div>
      <div class="box">
        <Code text={text} language="shellscript" />
      </div>
    </div>
  );
}

/** Where the task's files came from, or how to get them. */
export function TaskSource({ task: { found, commands } }: { task: TaskView }): VNode {
  const { trial } = useTrial();
  const command = (name: 'chooseTask' | 'openTaskLink') => () => attempt(trialHost.command({ trial, name }));
  const help = (): VNode => (
    <>
      {commands.link && (
        <p>
          <Button kind="link" icon="link-external" label={commands.link} onClick={command('openTaskLink')}>
            The task on GitHub, as the run pinned it
          </Button>
        </p>
      )}
      <Copyable title="Check the task out" text={commands.checkout} />
      <Copyable title="Run the oracle on it" text={commands.oracle} />
    </>
  );
  const choose = (
    <Button kind="link" onClick={command('chooseTask')}>
      {found ? 'Choose another…' : "Choose the task's folder…"}
    </Button>
  );
  return (
    <div class="task-source">
      {found ? (
        <Callout kind={VERSION_KINDS[found.version.status]}>
          <span title={plainText(found.folder)}>Task files from {found.origin}.</span>{' '}
          {VERSION_WORDS[found.version.status]} {found.version.note} {choose}
        </Callout>
      ) : (
        <Callout>
          A trial holds no copy of its task, and none was found in Harbor's cache, the workspace or your task folders.{' '}
          {choose}
        </Callout>
      )}
      {(commands.link ?? commands.oracle) && <Disclosure title="Get the task and run its oracle">{help}</Disclosure>}
    </div>
  );
}
