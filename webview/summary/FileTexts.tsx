import type { VNode } from 'preact';
import type { FileText } from '../../src/core/analysis/summary/fileText';
import { plainText } from '../../src/core/base/text/terminal';
import { Await, Button } from '../controls/basics';
import { useLoad } from '../shared/hooks';
import { Code } from '../text/Code';
import { Diff } from '../text/Diff';

const FORMS: Record<FileText['form'], string> = {
  text: 'As it was left.',
  diff: 'Changes against the supplied file.',
  edits: 'Only what the edits put in; the whole text is not known.',
  program: 'Its text is not known. This is the code that computed it.',
  unknown: 'Its text is not in the record.',
};

interface Props {
  files: string[];
  file: string;
  onFile: (file: string) => void;
  load: (file: string) => Promise<FileText>;
}

/** One of a trial's files as the agent left it, and a way to the others. */
export function FileTexts({ files, file, onFile, load }: Props): VNode {
  const loaded = useLoad(() => load(file), file);
  return (
    <div class="file-texts">
      <div class="row wraps">
        {files.slice(0, 40).map((path) => (
          <Button key={path} label={plainText(path)} pressed={path === file} onClick={() => onFile(path)}>
            {plainText(path.slice(path.lastIndexOf('/') + 1))}
          </Button>
        ))}
        {loaded.data && (
          <span class="muted">{plainText([FORMS[loaded.data.form], loaded.data.doubt].filter(Boolean).join(' '))}</span>
        )}
      </div>
      <Await loaded={loaded}>
        {({ form, text, language }) =>
          text && (
            <div class="file-text" tabIndex={0} role="group" aria-label="The file's text">
              {form === 'diff' ? <Diff text={text} language={language} /> : <Code text={text} language={language} />}
            </div>
          )
        }
      </Await>
    </div>
  );
}

/** The key goes through the files, and then closes them. */
export function nextFile(files: string[], shown: string | undefined): string | undefined {
  return files[shown === undefined ? 0 : files.indexOf(shown) + 1];
}
