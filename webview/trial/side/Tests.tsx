import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../../src/core/base/text/format';
import { plainText } from '../../../src/core/base/text/terminal';
import type { VerifierView } from '../../../src/protocol/views/trial';
import { Button } from '../../controls/basics';
import { TestIcon } from '../../controls/TestTable';
import { attempt } from '../../controls/Toast';
import { VirtualList, type ListHandle } from '../../controls/VirtualList';
import { classes } from '../../shared/classes';
import { useLoad, useRevision } from '../../shared/hooks';
import { trialHost } from '../../shared/host';
import { Output } from '../../text/Code';
import { CurrentMatch } from '../../text/CurrentMatch';
import { useTrial } from '../context';
import { usePointed } from '../pointing';

/** Failures first, each with its assertion. The other tests open on request. */
export function Tests({ verifier, onLogLine }: { verifier: VerifierView; onLogLine: (line: number) => void }): VNode {
  const { trial } = useTrial();
  const { tests, counts, testsFrom } = verifier;
  const failed = tests.filter(({ status }) => status === 'failed').length;
  const [showsAll, setShowsAll] = useState(false);
  const pointed = usePointed();
  const match = pointed && 'test' in pointed ? pointed : undefined;
  const [list, matched] = [useRef<ListHandle>(undefined), useRef<HTMLDivElement>(null)];
  useLayoutEffect(() => {
    if (match && match.test >= failed) setShowsAll(true);
  }, [match, failed]);
  useLayoutEffect(() => {
    if (match) list.current?.reveal(match.test);
  }, [match, showsAll, list]);
  const sources = useLoad(() => (failed ? trialHost.task({ trial }) : undefined), trial, useRevision('taskChanged'))
    .data?.found?.sources;
  const others = counts.total - counts.failed - counts.passed;
  const rest = [`${counts.passed} passed`, others > 0 && `${others} skipped or other`].filter(Boolean).join(', ');
  const unnamed = counts.total - tests.length;

  const row = (index: number): VNode | undefined => {
    const test = tests[index];
    if (!test) return undefined;
    const { logLine, assertion, name, status } = test;
    const source = sources?.find(([sourceOf]) => sourceOf === name)?.[1];
    return (
      <div
        ref={match?.test === index ? matched : undefined}
        class="test"
        data-source="verifier"
        data-file={verifier.log?.file}
      >
        {match?.test === index && <CurrentMatch within={matched} match={match} occurrence={match.occurrence} />}
        <div class="row">
          <TestIcon status={status} />
          <span class="text test-name">{plainText(name)}</span>
          {source && (
            <Button
              kind="link"
              label={`${source.file}:${source.line}`}
              onClick={() =>
                attempt(trialHost.openFile({ trial, file: source.file, line: source.line - 1, inTask: true }))
              }
            >
              Source
            </Button>
          )}
          {logLine !== undefined && (
            <Button kind="link" label="Show it in the log" onClick={() => onLogLine(logLine)}>
              Log
            </Button>
          )}
        </div>
        {assertion && (
          <div class="assertion">
            <Output text={assertion} />
          </div>
        )}
      </div>
    );
  };
  return (
    <section class={classes('tests', tests.some(({ assertion }) => assertion) && 'explained')} aria-label="Tests">
      <div class="row wraps padded" title={`From ${plainText(testsFrom.join(', '))}`}>
        {counts.failed > 0 && <strong>{plural(counts.failed, 'test')} failed</strong>}
        {tests.length > failed ? (
          <Button kind="link" icon={showsAll ? 'chevron-down' : 'chevron-right'} onClick={() => setShowsAll(!showsAll)}>
            {rest}
          </Button>
        ) : (
          <span class="muted">{rest}</span>
        )}
        {unnamed > 0 && <span class="muted">({unnamed} not named in the log)</span>}
      </div>
      <VirtualList
        label="Test results"
        class="test-list"
        count={showsAll ? tests.length : failed}
        estimate={(index) => (tests[index]?.assertion ? 80 : 22)}
        overscan={8}
        handle={list}
      >
        {row}
      </VirtualList>
    </section>
  );
}
