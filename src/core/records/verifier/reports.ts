import { describeError, InputError } from '../../base/files/errors';
import { asFields, asKeyword, asList, asName, asNumber, isFields, lookUp, type Fields } from '../../base/files/values';
import { library } from '../../base/libraries';
import { withoutColours } from '../../base/text/terminal';
import { assertionIn, type Criterion, type TestResult, type TestStatus } from './model';

const CTRF_STATUS: Record<string, TestStatus> = {
  passed: 'passed',
  failed: 'failed',
  skipped: 'skipped',
  pending: 'pending',
};

/** XML cannot hold an ESC, so its writers drop it or put a space or a stand-in there. A reset shows that this happened. */
function withoutBrokenColours(text: string | undefined): string | undefined {
  const isBroken = text !== undefined && /(?<!\p{Cc})\[(?:0|22|39|49)m|\n\[(?:0|22|39|49)m/u.test(text);
  if (!isBroken) return text;
  const standIn = / \[(?:0|22|39|49)m/.test(text) && !/\S\[\d+m/.test(text) ? ' ' : '\ufffd|␛|#x1B';
  return withoutColours(text).replace(new RegExp(`(?:${standIn})?\\[\\d{1,3}(?:;\\d{1,3}){0,9}m`, 'g'), '');
}

function withFailure(
  test: TestResult,
  ...recorded: [message: string | undefined, trace: string | undefined]
): TestResult {
  if (test.status !== 'failed') return test;
  const [message, trace] = recorded.map(withoutBrokenColours);
  return { ...test, assertion: assertionIn(trace) ?? assertionIn(message) ?? message ?? trace, trace };
}

const statusOf = (word: unknown): TestStatus => lookUp(CTRF_STATUS, asKeyword(word) ?? '') ?? 'other';

export function readCtrf(report: unknown): TestResult[] {
  const { tests } = asFields(asFields(report).results);
  if (report !== undefined && !Array.isArray(tests))
    throw new InputError('is not CTRF: it has no list at results.tests');
  return asList(tests)
    .map(asFields)
    .map((test) =>
      withFailure(
        { name: asName(test.name) ?? 'unnamed test', status: statusOf(test.status) },
        asName(test.message),
        asName(test.trace),
      ),
    );
}

function readCase(node: Fields): TestResult {
  const name = [asName(node['@classname']), asName(node['@name'])].filter(Boolean).join('::') || 'unnamed test';
  const [failure] = [...asList(node.failure), ...asList(node.error)];
  if (failure === undefined) return { name, status: 'skipped' in node ? 'skipped' : 'passed' };
  const trace = asName(failure) ?? asName(asFields(failure)['#text']);
  return withFailure({ name, status: 'failed' }, asName(asFields(failure)['@message']), trace);
}

function casesUnder(node: unknown): TestResult[] {
  const { testsuites, testsuite, testcase } = asFields(node);
  return [
    ...asList(testcase).map(asFields).map(readCase),
    ...[...asList(testsuites), ...asList(testsuite)].flatMap(casesUnder),
  ];
}

export function readJunit(xml: string): TestResult[] {
  if (xml.includes('<!ENTITY')) throw new InputError('declares XML entities; not read');
  if (!xml.trim()) throw new InputError('the file is empty');
  // The parser closes whatever is open, so a test that is cut off before its failure would pass.
  const root = /<(testsuites?)[\s>]/.exec(xml)?.[1];
  if (root && xml.includes('<testcase') && !xml.includes(`</${root}`))
    throw new InputError('the XML is cut off before its end');
  const { XMLParser } = library('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  try {
    return casesUnder(parser.parse(xml));
  } catch (error) {
    throw new InputError(`not valid XML (${describeError(error).slice(0, 120)})`);
  }
}

/** Terminal-Bench 1's `parser_results`. */
export function readStatuses(statuses: Fields): TestResult[] {
  return Object.entries(statuses).map(([name, status]) => ({ name, status: statusOf(status) }));
}

/** RewardKit's `reward-details.json`. Other verifiers use the name for other shapes, which give no criteria. */
export function readRewardDetails(details: unknown): Criterion[] {
  return Object.entries(asFields(details)).flatMap(([reward, entry]) =>
    (isFields(entry) ? [entry] : asList(entry))
      .flatMap((part) => asList(asFields(part).criteria).map(asFields))
      .map((criterion) => ({
        reward,
        name: asName(criterion.name) ?? 'unnamed criterion',
        value: typeof criterion.value === 'boolean' ? Number(criterion.value) : asNumber(criterion.value),
        weight: asNumber(criterion.weight),
        comment: [asName(criterion.error), asName(criterion.reasoning)].filter(Boolean).join('\n') || undefined,
      })),
  );
}
