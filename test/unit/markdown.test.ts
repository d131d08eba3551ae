import { expect, test } from 'vitest';
import { markdownOf } from '../../src/engine/views/markdown';

const outline = (nodes: any[] = []): string =>
  nodes.map((node) => (typeof node === 'string' ? node : `${node.tag}(${outline(node.children)})`)).join('');

test.each([
  ['**Done**: see `a.py`', 'p(strong(Done): see code(a.py))'],
  ['# Plan\n1. read\n2. fix', 'p(Plan)ol(li(read)li(fix))'],
  ['call __init__ with a*b*c', 'p(call __init__ with a*b*c)'],
  ['<img src=x> [a](https://example.org) \\n &amp;', 'p(<img src=x> [a](https://example.org) \\n &amp;)'],
  ['```sh -e\nls\n```', 'pre(sh -e\nls\n)'],
])('a message keeps its text: %s', (text, elements) => expect(outline(markdownOf(text))).toBe(elements));

test.each([
  ['a row with more cells than its header', '| a |\n| - |\n| 1 | 2 |'],
  ['deep nesting', `${'> '.repeat(30)}hidden`],
  ['a long text', 'word '.repeat(5000)],
])('%s is shown as it is', (_, text) => expect(markdownOf(text)).toBeUndefined());
