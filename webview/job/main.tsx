import '../trial/styles.css';
import './job.css';
import './passes/passes.css';
import './tasks/tasks.css';

import { render, type ComponentProps, type VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { describeProblem } from '../../src/core/base/files/errors';
import { plural } from '../../src/core/base/text/format';
import { plainText } from '../../src/core/base/text/terminal';
import type { JobTab } from '../../src/protocol/messages';
import type { JobView } from '../../src/protocol/views/job';
import type { AuditStage } from '../../src/protocol/views/passes';
import type { Target, TrialView } from '../../src/protocol/views/trial';
import { Await, Button, Callout, Disclosure, Empty, Select } from '../controls/basics';
import { listenForKeys } from '../controls/keys';
import { Tabs } from '../controls/Tabs';
import { toast, Toast } from '../controls/Toast';
import { TrialCells } from '../controls/TrialCell';
import { holdInput } from '../shared/heldInput';
import { useLoad, useNotice, useRevision, useSaved } from '../shared/hooks';
import { jobHost, messageOf, saved } from '../shared/host';
import { TrialApp } from '../trial/TrialApp';
import { command, openTrial } from './actions';
import { Audit } from './Audit';
import { Overview } from './Overview';
import { Passes } from './passes/Passes';
import { Regrades } from './Regrades';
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
  list: Omit<ComponentProps<typeof Passes>, 'group' | 'stage' | 'onStage' | 'onDone'>;
  stage: [AuditStage | '', (stage: AuditStage | '') => void];
}

function JobScreen({ job, tab, onTab, list, stage: [stage, setStage] }: Props): VNode {
  const readStage = (wanted: AuditStage): void => {
    setStage(wanted);
    list.onSelect('');
    onTab('passes');
  };
  const [chosen, setChosen] = useSaved('group', '');
  const search = useSearch(job);
  const group = job.groups.find((candidate) => candidate.group === chosen) ?? job.groups[0];
  useEffect(() => saved.set('folder', job.folder), [job.folder]);
  const tabs: { id: JobTab; title: string; badge?: number }[] = [
    { id: 'overview', title: 'Overview' },
    { id: 'passes', title: 'Passes' },
    { id: 'tasks', title: 'Tasks' },
    { id: 'search', title: 'Search' },
    { id: 'reviewers', title: 'Reviewers', badge: group?.disputes.length },
    { id: 'compare', title: 'Compare' },
  ];
  return (
    <main class="job" inert={list.isCovered}>
      <div class="job-header">
        <div>
          {!list.isCovered && <h1 title={plainText(job.folder)}>{plainText(job.name)}</h1>}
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
        {!group?.progress.total && (
          <div class="row">
            <Button kind="primary" onClick={command('review')}>
              Review trials
            </Button>
            <Button kind="secondary" onClick={command('export')}>
              Export…
            </Button>
          </div>
        )}
      </div>
      <Tabs label="The job" tabs={tabs} selected={tab} onSelect={onTab}>
        {tab === 'passes' && group ? (
          <Passes
            key={stage}
            group={group}
            stage={stage}
            onStage={setStage}
            onDone={() => onTab('overview')}
            {...list}
          />
        ) : (
          <div class="document">
            {tab === 'search' ? (
              <Search search={search} />
            ) : (
              !group && <Empty icon="beaker" title="No trial of this job can be scored" />
            )}
            {tab === 'overview' && (
              <>
                {job.isRegrade && <Regrades trials={group?.score?.n_trials ?? 0} />}
                {group && (
                  <Overview
                    group={group}
                    audit={group.progress.total > 0 && <Audit audit={job.audit} onRead={readStage} />}
                  />
                )}
                <Notes job={job} />
              </>
            )}
            {tab === 'reviewers' && group && <Reviewers group={group} />}
            {tab === 'compare' && group && <Rivals group={group} />}
            {tab === 'tasks' && <Tasks />}
          </div>
        )}
      </Tabs>
    </main>
  );
}

/** The passes whose whole trial this page has shown. */
const opened = new Set<string>();

/** A pass opens over its list, in the same page: on the way to another page, VS Code would drop keys. */
function App(): VNode {
  const [openPass, setOpenPass] = useState<{ open: () => Promise<TrialView> }>();
  const changes = useRevision('changed');
  // A covered list catches up when it is shown, not at every verdict.
  const job = useLoad(
    () => (openPass ? undefined : jobHost.job({}).then((json) => JSON.parse(json) as JobView)),
    'job',
    openPass ?? changes,
  );
  const [tab, setTab] = useSaved<JobTab>('jobTab', 'overview');
  const [pass, setPass] = useSaved('pass', '');
  const stage = useSaved<AuditStage | ''>('stage', '');
  useNotice('showTab', ({ tab: wanted, address }) => {
    // Only the way back from a trial names a pass, and leads to the same stage.
    if (address === undefined) stage[1]('');
    setOpenPass(undefined);
    setTab(wanted);
    if (address !== undefined) setPass(address);
    holdInput()(true);
  });
  const onOpenPass = (address: string, target?: Target): void => {
    const release = holdInput();
    jobHost.enterTrial({ address, target }).then(
      (view) => {
        opened.add(address);
        setOpenPass({ open: () => Promise.resolve(view) });
      },
      (cause: unknown) => {
        toast(messageOf(cause));
        release(false);
      },
    );
  };
  // A reload comes back to the trial, once its job is listed.
  const wasOnTrial = useRef(saved.get('isOnTrial', false));
  useLayoutEffect(() => {
    if (!job.data) return;
    if (wasOnTrial.current) onOpenPass(saved.get('address', ''));
    wasOnTrial.current = false;
    saved.set('isOnTrial', openPass !== undefined);
  }, [job.data, openPass]);
  const list = { selected: pass, onSelect: setPass, onOpen: onOpenPass, opened, isCovered: openPass !== undefined };
  return (
    <>
      <Await loaded={job}>
        {(data) => <JobScreen job={data} tab={tab} onTab={setTab} list={list} stage={stage} />}
      </Await>
      {openPass && <TrialApp open={openPass.open} />}
      <Toast />
    </>
  );
}

listenForKeys();
render(<App />, document.body);
