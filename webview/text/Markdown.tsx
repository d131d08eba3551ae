import { h, type ComponentChild, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { showInvisible } from '../../src/core/base/text/terminal';
import type { MarkdownNode, Prose } from '../../src/protocol/views/steps';

const elementOf = (node: MarkdownNode): ComponentChild =>
  typeof node === 'string' ? node : h(node.tag, node.props ?? {}, node.children.map(elementOf));

/** No text of a run is ever parsed as HTML. */
export function Markdown({ text, markdown, raw }: Prose & { raw: boolean }): VNode {
  return useMemo(
    () =>
      markdown && !raw ? (
        <div class="text markdown">{markdown.map(elementOf)}</div>
      ) : (
        <pre class="text">{showInvisible(text)}</pre>
      ),
    [text, markdown, raw],
  );
}
