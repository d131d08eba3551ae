import '../controls/controls.css';
import '../shared/base.css';
import '../summary/summary.css';
import '../text/text.css';
import './job.css';
import './passes/passes.css';
import './tasks/tasks.css';

import { render, type VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { describeProblem } from '../../src/core/base/files/errors';
import { plural } from '../../src/core/base/text/format';
import { plainText } from '../../src/core/base/text/terminal';
import type { JobTab } from '../../src/protocol/messages';
import type { JobView } from '../../src/protocol/views/job';
import { Await, Callout, Disclosure, Empty, Select } from '../controls/basics';
import { Tabs } from '../controls/Tabs';
import { Toast } from '../controls/Toast';
import { ActionButton } from '../controls/toolkit';
import { TrialCells } from '../controls/TrialCell';
import { useLoad, useNotice, useRevision, useSaved } from '../shared/hooks';
import { jobHost, saved } from '../shared/host';
import { command, openTrial } from './actions';
import { Overview } from './Overview';
import { Passes } from './passes/Passes';
import { Reviewers } from './Reviewers';
import { Rivals } from './Rivals';
import { Search, useSearch } from './Search';
import { Tasks } from './tasks/Tasks';

function Notes({ job }: { job: JobView }): VNode {
  return (
    <>
      {job.notes.map((note) => (
        <Callout key={note}>{plainText(note)}</Callout>
      ))}
      {job.apart.length > 0 && (
        <Disclosure title={`Listed apart (${job.apart.length})`} open={!job.groups.length}>
          {() => <TrialCells trials={job.apart} onOpen={openTrial} />}
        </Disclosure>
      )}
      {job.problems.length > 0 && (
        <Disclosure title={`${plural(job.problems.length, 'problem')} met while reading`}>
          {() =>
            job.problems.map((problem, index) => (
              <Callout key={index} kind="warning">
                {plainText(describeProblem(problem))}
              </Callout>
            ))
          }
        </Disclosure>
      )}
    </>
  );
}

interface Props {
  job: JobView;
  tab: JobTab;
  onTab: (tab: JobTab) => void;
  /** The pass that is selected in the list. */
  pass: string;
  onPass: (address: string) => void;
}

function JobScreen({ job, tab, onTab, pass, onPass }: Props): VNode {
  const [chosen, setChosen] = useSaved('group', '');
  const search = useSearch(job);
  const group = job.groups.find((candidate) => candidate.group === chosen) ?? job.groups[0];
  useEffect(() => saved.set('address', job.folder), [job.folder]);
  const tabs: { id: JobTab; title: string; badge?: number }[] = [
    { id: 'overview', title: 'Overview' },
    { id: 'passes', title: 'Passes' },
    { id: 'tasks', title: 'Tasks' },
    { id: 'search', title: 'Search' },
    { id: 'reviewers', title: 'Reviewers', badge: group?.disputes.length },
    { id: 'compare', title: 'Compare' },
  ];
  return (
    <main class="job">
      <div class="job-header">
        <div>
          <h1 title={plainText(job.folder)}>{plainText(job.name)}</h1>
          {job.groups.length > 1 ? (
            <Select
              label="Agent, model and dataset"
              value={group?.group}
              options={job.groups.map(({ group: key, title }) => [key, title])}
              onChange={(key) => setChosen(key ?? '')}
            />
          ) : (
            <div class="muted ellipsis" title={plainText(group?.title ?? '')}>
              {plainText(group?.title ?? '')}
            </div>
          )}
        </div>
        <div class="row wraps">
          {!group?.progress.total && (
            <ActionButton primary onClick={command('review')}>
              Review trials
            </ActionButton>
          )}
          <ActionButton onClick={command('judge')}>Run judge…</ActionButton>
          <ActionButton onClick={command('import')}>Import…</ActionButton>
          <ActionButton onClick={command('export')}>Export…</ActionButton>
        </div>
      </div>
      <Tabs label="The job" tabs={tabs} selected={tab} onSelect={onTab}>
        {tab === 'passes' && group ? (
          <Passes group={group} selected={pass} onSelect={onPass} />
        ) : (
          <div class="document">
            {tab === 'search' ? (
              <Search search={search} />
            ) : (
              !group && <Empty icon="beaker" title="No trial of this job can be scored" />
            )}
            {tab === 'overview' && (
              <>
                {group && <Overview group={group} />}
                <Notes job={job} />
              </>
            )}
            {tab === 'reviewers' && group && <Reviewers group={group} sample={job.sample} />}
            {tab === 'compare' && group && <Rivals group={group} />}
            {tab === 'tasks' && <Tasks />}
          </div>
        )}
      </Tabs>
    </main>
  );
}

function App(): VNode {
  const job = useLoad(() => jobHost.job({}).then((json) => JSON.parse(json) as JobView), 'job', useRevision('changed'));
  const [tab, setTab] = useSaved<JobTab>('jobTab', 'overview');
  const [pass, setPass] = useSaved('pass', '');
  useNotice('showTab', ({ tab: wanted, address }) => {
    setTab(wanted);
    if (address !== undefined) setPass(address);
  });
  return (
    <>
      <Await loaded={job}>
        {(data) => <JobScreen job={data} tab={tab} onTab={setTab} pass={pass} onPass={setPass} />}
      </Await>
      <Toast />
    </>
  );
}

render(<App />, document.body);
