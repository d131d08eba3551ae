import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { AuditStage, PassesView } from '../../../src/protocol/views/passes';
import { Await, Button, Empty } from '../../controls/basics';
import { useLoad } from '../../shared/hooks';
import { jobHost } from '../../shared/host';
import { PassList, type PassListProps } from './PassList';

function inStage(view: PassesView, stage: AuditStage | ''): PassesView {
  if (!stage) return view;
  const groups = view.groups.map((group) => ({
    ...group,
    rows: group.rows.filter(({ stages }) => stages.includes(stage)),
  }));
  return { ...view, groups: groups.filter(({ rows }) => rows.length) };
}

/** Every pass of the job, by task, with what it did. */
export function Passes(props: PassListProps): VNode {
  const { group, stage, onStage } = props;
  const inView = useRef<string[]>([]);
  const loaded = useLoad(
    () =>
      jobHost
        .passes({ group: group.group, inView: inView.current })
        .then((json) => inStage(JSON.parse(json) as PassesView, stage)),
    group.group,
    group,
  );
  return (
    <Await loaded={loaded}>
      {(view) =>
        view.groups.length ? (
          <PassList view={view} tasksInView={inView} {...props} />
        ) : stage ? (
          <Empty
            icon="checklist"
            title={stage === 'sample' ? 'No sample is drawn. Draw one in the overview.' : 'No pass is flagged'}
          >
            <Button kind="link" onClick={() => onStage('')}>
              Show all passes
            </Button>
          </Empty>
        ) : (
          <Empty icon="checklist" title="No trial of this job passed" />
        )
      }
    </Await>
  );
}
