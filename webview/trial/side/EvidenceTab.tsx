import type { VNode } from 'preact';
import { plainText } from '../../../src/core/base/text/terminal';
import type { Annotation, Mark } from '../../../src/core/review/stored';
import type { MarksView } from '../../../src/protocol/views/review';
import { Button, Empty } from '../../controls/basics';
import { useTrial, type TabId } from '../context';
import { asMark, SavedText } from '../review/SavedText';
import { StepLinks } from '../StepLinks';

const PLACES: Record<Exclude<Annotation['source'], 'step'>, [string, TabId]> = {
  verifier: ['Verifier', 'verifier'],
  instruction: ['Instruction', 'task'],
  test: ['Test', 'task'],
  oracle: ['Oracle', 'compare'],
};

function AnnotationItem({
  item: { id, ...annotation },
  author,
}: {
  item: MarksView['annotations'][number];
  author?: string;
}): VNode {
  const { view, review, showTab } = useTrial();
  const { source, at, file, quote, comment } = annotation;
  const change = (next: Annotation | null): Mark => ({
    type: 'annotation',
    trial: view.name,
    annotationId: id,
    annotation: next,
  });
  return (
    <li class="annotation">
      <div class="row">
        {source === 'step' ? (
          <>
            Step <StepLinks items={at ? [at] : []} />
          </>
        ) : (
          <Button kind="link" onClick={() => showTab(PLACES[source][1])}>
            {PLACES[source][0]}
          </Button>
        )}
        <span class="muted ellipsis">{plainText([file, author].filter(Boolean).join(' · '))}</span>
        <span class="spacer" />
        {!author && <Button icon="trash" label="Remove the annotation" onClick={() => review.mark([change(null)])} />}
      </div>
      <pre class="quote">{plainText(quote)}</pre>
      {author ? (
        <p>{plainText(comment)}</p>
      ) : (
        <SavedText
          label="Comment"
          placeholder="Comment"
          value={comment}
          save={asMark(view.address, (comment) => change({ ...annotation, comment }))}
        />
      )}
    </li>
  );
}

/** The annotations and notes on this trial, the reviewer's own first. */
export function EvidenceTab(): VNode {
  const { view, review } = useTrial();
  const { own, others } = review.state;
  if (![own, ...others].some(({ notes, annotations }) => notes.length + annotations.length)) {
    return (
      <Empty icon="note" title="No notes or annotations yet">
        <p>
          Select text in a step, the log, the instruction, a test or the oracle, and press <kbd>a</kbd> to attach it as
          evidence. Press <kbd>m</kbd> for a note on a step.
        </p>
      </Empty>
    );
  }
  return (
    <ul class="document plain">
      {[own, ...others].flatMap((marks) => [
        ...marks.annotations.map((item) => (
          <AnnotationItem key={item.id} item={item} author={marks === own ? undefined : marks.reviewer} />
        )),
        ...marks.notes.map(({ at, note }) => (
          <li key={JSON.stringify([marks.reviewer, at])} class="annotation">
            <div class="row">
              Note on step <StepLinks items={[at]} />
            </div>
            {marks === own ? (
              <SavedText
                label="Note"
                value={note}
                save={asMark(view.address, (note) => ({ type: 'note', trial: view.name, at, note }))}
              />
            ) : (
              <p>{plainText(`${marks.reviewer}: ${note}`)}</p>
            )}
          </li>
        )),
      ])}
    </ul>
  );
}
