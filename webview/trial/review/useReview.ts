import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Mark } from '../../../src/core/review/stored';
import type { MarksView, ReviewView } from '../../../src/protocol/views/review';
import type { TrialView } from '../../../src/protocol/views/trial';
import { toast } from '../../controls/Toast';
import { useNotice } from '../../shared/hooks';
import { messageOf, trialHost } from '../../shared/host';

export interface Review {
  state: ReviewView;
  /** A request is on its way. */
  isBusy: boolean;
  /** Why the last request was refused. */
  refusal?: string;
  /** The reviewer has changed something since the trial was opened. */
  hasChanged: boolean;
  /** Sends a change. `expected` shows at once, so that a quick next key builds on it. Resolves to whether it was accepted. */
  send(request: Promise<ReviewView>, expected?: Partial<MarksView>): Promise<boolean>;
  mark(marks: Mark[], expected?: Partial<MarksView>): void;
}

export function useReview({ address: trial, review: first }: TrialView): Review {
  const [status, setStatus] = useState<Omit<Review, 'send' | 'mark'>>({
    state: first,
    isBusy: false,
    hasChanged: false,
  });
  const requests = useRef({ open: 0, sent: 0, missedNotice: false });

  const actions = useMemo(() => {
    const refresh = (): void => {
      const { sent } = requests.current;
      requests.current.missedNotice = requests.current.open > 0;
      if (requests.current.open) return;
      const receive = (state: ReviewView): void =>
        setStatus((old) =>
          requests.current.sent !== sent || JSON.stringify(state) === JSON.stringify(old.state)
            ? old
            : { ...old, state },
        );
      trialHost.review({ trial }).then(receive, () => undefined);
    };
    const send: Review['send'] = async (request, expected) => {
      requests.current.open++;
      requests.current.sent++;
      setStatus(({ state }) => ({
        state: expected ? { ...state, own: { ...state.own, ...expected } } : state,
        isBusy: true,
        hasChanged: true,
      }));
      let refusal: string | undefined;
      const state = await request.catch((error: unknown) => toast((refusal = messageOf(error))));
      // An earlier answer would take back what a later request is about to do.
      if (--requests.current.open === 0)
        setStatus((old) => ({ state: state ?? old.state, isBusy: false, hasChanged: true, refusal }));
      if (!state || requests.current.missedNotice) refresh();
      return state !== undefined;
    };
    const mark: Review['mark'] = (marks, expected) => void send(trialHost.mark({ trial, marks }), expected);
    return { refresh, send, mark };
  }, [trial]);

  useNotice('changed', actions.refresh);
  // The view may be a copy from before the last change.
  useEffect(() => actions.refresh(), [actions]);
  return useMemo(() => ({ ...status, ...actions }), [status, actions]);
}
