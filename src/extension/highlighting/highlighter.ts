import { createHighlighterCore, type LanguageInput, type ThemeRegistration } from 'shiki/core';
import { createOnigurumaEngine } from 'shiki/engine/oniguruma';
import { lookUp } from '../../core/base/files/values';
import { connectToParent } from '../../engine/workers/connection';
import type { ColourSpan } from '../../protocol/views/steps';
import { loadTheme, type ThemeChoice } from './theme';

const GRAMMARS: Record<string, LanguageInput> = {
  shellscript: () => import('@shikijs/langs/shellscript'),
  python: () => import('@shikijs/langs/python'),
  javascript: () => import('@shikijs/langs/javascript'),
  typescript: () => import('@shikijs/langs/typescript'),
  json: () => import('@shikijs/langs/json'),
  yaml: () => import('@shikijs/langs/yaml'),
  toml: () => import('@shikijs/langs/toml'),
  c: () => import('@shikijs/langs/c'),
  rust: () => import('@shikijs/langs/rust'),
  go: () => import('@shikijs/langs/go'),
  r: () => import('@shikijs/langs/r'),
  sql: () => import('@shikijs/langs/sql'),
  java: () => import('@shikijs/langs/java'),
  docker: () => import('@shikijs/langs/docker'),
  make: () => import('@shikijs/langs/make'),
};

const shiki = createHighlighterCore({ engine: createOnigurumaEngine(import('shiki/wasm')) });
const themes = new Map<string, Promise<ThemeRegistration>>();

const methods = {
  async highlight(text: string, language: string, choice: ThemeChoice): Promise<ColourSpan[]> {
    const grammar = lookUp(GRAMMARS, language);
    if (!grammar) return [];
    const key = JSON.stringify(choice);
    if (!themes.has(key)) themes.set(key, loadTheme(choice));
    const [highlighter, theme] = await Promise.all([shiki, themes.get(key)]);
    if (!highlighter.getLoadedLanguages().includes(language)) await highlighter.loadLanguage(grammar);
    if (!highlighter.getLoadedThemes().includes(key)) await highlighter.loadTheme({ ...theme, name: key });
    const { tokens, fg } = highlighter.codeToTokens(text, {
      lang: language,
      theme: key,
      tokenizeMaxLineLength: 2000,
      tokenizeTimeLimit: 200,
    });
    return tokens
      .flat()
      .flatMap(({ offset, content, color, fontStyle = 0 }): ColourSpan[] =>
        color && content.trim() && color.toLowerCase() !== fg?.toLowerCase()
          ? [[offset, content.length, color, fontStyle]]
          : [],
      );
  },
};

export type Highlighter = typeof methods;

connectToParent(methods);
