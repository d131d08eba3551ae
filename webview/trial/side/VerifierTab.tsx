import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { formatReward } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { VerifierView } from '../../../src/protocol/views/trial';
import { Await, Button, Disclosure, Empty, Select, Table, useMore } from '../../controls/basics';
import { useLoad } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { useTrial } from '../context';
import { useLogMatch, usePointed } from '../pointing';
import { Log, OpenFileButton, type LogTarget } from './Log';
import { Tests } from './Tests';
import { useVerifiers } from './useVerifiers';

/** More would take a second line from the failed tests. */
const REWARDS_ON_A_LINE = 4;

function Rewards({ verifier: { rewards, stage, counts } }: { verifier: VerifierView }): VNode {
  const { review } = useTrial();
  const { needsRewardKey, rewardKey } = review.state;
  const canPick = needsRewardKey && stage === undefined;
  const entries = Object.entries(rewards ?? {});
  const [shown, more] = useMore(entries, 24);
  const [isUnfolded, setUnfolded] = useState(canPick || !counts.failed || entries.length <= REWARDS_ON_A_LINE);
  if (!isUnfolded)
    return (
      <div class="rewards row folded">
        <Button kind="link" icon="chevron-right" onClick={() => setUnfolded(true)}>
          {entries.length} reward values
        </Button>
      </div>
    );
  return (
    <div class="rewards row wraps padded">
      {!rewards && <span>No score: the verifier recorded no reward.</span>}
      {shown.map(([key, value]) => {
        const content = (
          <>
            {plainText(key)} <b>{formatReward(value)}</b>
          </>
        );
        return canPick ? (
          <Button
            key={key}
            kind="secondary"
            label="Use this key as the job's score"
            pressed={key === rewardKey}
            onClick={() => review.mark([{ type: 'reward-key', key }])}
          >
            {content}
          </Button>
        ) : (
          <span key={key} class="pill">
            {content}
          </span>
        );
      })}
      {more}
      {canPick && rewardKey === undefined && (
        <span class="muted">No key is called "reward". Pick the one that is the score.</span>
      )}
    </div>
  );
}

function Criteria({ criteria }: Pick<VerifierView, 'criteria'>): VNode {
  const [shown, more] = useMore(criteria, 50);
  const rows = shown.map(({ reward, name, comment = '', value, weight }) => [
    plainText(`${reward}: ${name}`),
    plainText(comment),
    value === undefined ? 'unknown' : formatReward(value),
    weight ?? '',
  ]);
  return (
    <div class="criteria">
      <Disclosure title={`Reward criteria (${criteria.length})`} open>
        {() => (
          <>
            <Table head={['Criterion', 'Reasoning', 'Value', 'Weight']} rows={rows} textColumns={2} />
            {more}
          </>
        )}
      </Disclosure>
    </div>
  );
}

function OneVerifier({ verifier }: { verifier: VerifierView }): VNode {
  const { trial, view } = useTrial();
  const { log: main } = verifier;
  const match = useLogMatch();
  const [place, setPlace] = useState<{ file?: string } | ({ file?: string } & LogTarget)>({ file: main?.file });
  useLayoutEffect(() => {
    if (match && match.file !== view.agentLog) setPlace(match);
    else setPlace((old) => ('query' in old ? { file: old.file } : old));
  }, [match, view.agentLog]);
  const { file } = place;
  const target = 'line' in place ? place : undefined;
  // A search can lead to any file that the agent left.
  const logFiles = [...new Set([...verifier.logFiles, ...(file === undefined ? [] : [file])])];
  const other = useLoad(
    () => (file !== undefined && file !== main?.file ? trialHost.log({ trial, file }) : undefined),
    file,
  );
  return (
    <>
      {/* The header gives a lone reward. */}
      {(verifier.stage !== undefined || Object.keys(verifier.rewards ?? {}).join() !== 'reward') && (
        <Rewards verifier={verifier} />
      )}
      {verifier.criteria.length > 0 && <Criteria criteria={verifier.criteria} />}
      {verifier.counts.total > 0 && (
        <Tests verifier={verifier} onLogLine={(logLine) => setPlace({ file: main?.file, line: logLine })} />
      )}
      {verifier.notes.length > 0 && <p class="verifier-note muted">{plainText(verifier.notes.join(' '))}</p>}
      {file === undefined ? (
        <Empty icon="beaker" title="There is no verifier log" />
      ) : (
        <>
          <div class="bar log-bar">
            <h2>Log</h2>
            {logFiles.length > 1 ? (
              <Select
                label="Log file"
                value={file}
                options={logFiles.map((name) => [name, name])}
                onChange={(name) => setPlace({ file: name })}
              />
            ) : (
              <span class="muted ellipsis">{plainText(file)}</span>
            )}
            <span class="spacer" />
            <OpenFileButton file={file} line={target?.line ?? (file === main?.file ? main.landing : undefined)} />
          </div>
          <Await loaded={file === main?.file ? { data: main } : other}>
            {(log) => (
              <Log
                key={file}
                log={log}
                label="Verifier log"
                target={target}
                isVerifier={verifier.logFiles.includes(file)}
              />
            )}
          </Await>
        </>
      )}
    </>
  );
}

function Stages({ verifiers }: { verifiers: VerifierView[] }): VNode {
  const asked = useTrial().view.target?.log?.file ?? '';
  const [chosen, setChosen] = useState(() => {
    const wanted = verifiers.findIndex(({ logFiles }) => logFiles.includes(asked));
    return Math.max(0, wanted === -1 ? verifiers.findIndex(({ counts }) => counts.failed > 0) : wanted);
  });
  const pointed = usePointed();
  useLayoutEffect(() => {
    if (pointed)
      setChosen((old) =>
        'test' in pointed
          ? pointed.verifier
          : ([verifiers.findIndex(({ logFiles }) => logFiles.includes(pointed.file)), old].find(
              (index) => index >= 0,
            ) ?? old),
      );
  }, [pointed, verifiers]);
  const verifier = verifiers[chosen];
  return (
    <>
      {verifiers.length > 1 && (
        <div class="row wraps padded" role="group" aria-label="Stage">
          {verifiers.map(({ stage }, index) => (
            <Button key={index} kind="secondary" pressed={index === chosen} onClick={() => setChosen(index)}>
              {plainText(stage ?? 'Whole trial')}
            </Button>
          ))}
        </div>
      )}
      {verifier && <OneVerifier key={chosen} verifier={verifier} />}
    </>
  );
}

export function VerifierTab(): VNode {
  return <Await loaded={useVerifiers()}>{(verifiers) => <Stages verifiers={verifiers} />}</Await>;
}
