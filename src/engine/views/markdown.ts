/** Markdown is parsed here, because a page would load and warm up the parser each time that it opens. */
import MarkdownIt, { type Token } from 'markdown-it';
import { showInvisible } from '../../core/base/text/terminal';
import type { MarkdownNode } from '../../protocol/views/steps';

// Every rule that makes a request or drops characters is off, so links, images, tags and backslashes stay as text.
const parser = new MarkdownIt({ html: false, breaks: true }).disable([
  'link',
  'image',
  'autolink',
  'reference',
  'escape',
  'entity',
  'lheading',
  'strikethrough',
]);

const LONGEST_RENDERED = 20_000;
const MOST_TOKENS = 1200;

/** Only `**bold**` that starts a word is emphasis. In `__init__`, `a*b*c` and `x**2 + y**2` the marks are the text. */
function isRealEmphasis(token: Token, before: Token | undefined): boolean {
  return token.markup === '**' && !/[\w)/]$/.test(before?.content ?? '');
}

function build(tokens: Token[]): MarkdownNode[] {
  const root: Exclude<MarkdownNode, string> = { tag: '', children: [] };
  const open = [root];
  const add = (...children: MarkdownNode[]): void => void open.at(-1)?.children.push(...children);
  tokens.forEach((token, index) => {
    const { tag, type, content, info, markup } = token;
    const isEmphasis = tag === 'em' || tag === 'strong';
    if (token.nesting === 1) {
      const isLiteral = isEmphasis && !isRealEmphasis(token, tokens[index - 1]);
      // A run's headings are not the page's headings.
      const isHeading = type === 'heading_open';
      open.push({
        tag: isLiteral || token.hidden ? '' : isHeading ? 'p' : tag,
        props: isHeading ? { class: 'heading' } : tag === 'li' && info ? { value: Number(info) } : undefined,
        children: isLiteral ? [markup] : [],
      });
    } else if (token.nesting === -1) {
      const closed = open.pop() ?? root;
      if (closed.tag) add(closed);
      else add(...closed.children, isEmphasis ? markup : '');
    } else if (type === 'inline') add(...build(token.children ?? []));
    else if (type === 'code_inline') add({ tag: 'code', children: [content] });
    else if (type === 'fence' || type === 'code_block')
      add({ tag: 'pre', children: [(/^\w{0,20}$/.test(info.trim()) ? '' : `${info}\n`) + content] });
    else add(type === 'hr' ? { tag, children: [] } : type.endsWith('break') ? '\n' : content);
  });
  return root.children;
}

/** A table drops the cells that its header has no column for. */
function losesCells(text: string, tokens: Token[]): boolean {
  const lines = text.split('\n');
  const cells = (line = ''): number =>
    line
      .trim()
      .replace(/^\||\|$/g, '')
      .split('|').length;
  return tokens.some(
    ({ type, map }) =>
      type === 'table_open' && map !== null && lines.slice(...map).some((line) => cells(line) > cells(lines[map[0]])),
  );
}

/** Undefined for a text that is to be shown as it is. */
export function markdownOf(text: string): MarkdownNode[] | undefined {
  const visible = showInvisible(text);
  if (visible.length > LONGEST_RENDERED) return undefined;
  const tokens = parser.parse(visible, {});
  const size = tokens.reduce((total, token) => total + 1 + (token.children?.length ?? 0), 0);
  // The parser stops at a great depth of nesting and drops what is inside.
  const isUnsafe = size > MOST_TOKENS || losesCells(visible, tokens) || tokens.some(({ level }) => level > 16);
  return isUnsafe ? undefined : build(tokens);
}
