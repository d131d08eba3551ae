import { describe, expect, test } from 'vitest';
import { Redactor } from '../../src/core/base/redact';

const KEY = `sk-${'k'.repeat(30)}`;
const X = 'q7Zr2+Lm9vT4wXb8';

test.each([
  [`key ${KEY}.`, 'key [REDACTED].'],
  ['export MY_API_KEY=abcdefgh1234', 'export MY_API_KEY=[REDACTED]'],
  ['{"password": "hunter2hunter2"}', '{"password": "[REDACTED]"}'],
  ['Authorization: Bearer abcdefghijklmnop', 'Authorization: Bearer [REDACTED]'],
  ['https://me:pw@host.example/x', 'https://[REDACTED]@host.example/x'],
  ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----', '[REDACTED]'],
  ['file:///home/pat/jobs C:\\Users\\pat\\x', 'file://${HOME}/jobs ${HOME}\\x'],
  [
    'max_tokens=40960000 token = next_token(stream) /app/home/page disk-usage-report-for-today',
    'max_tokens=40960000 token = next_token(stream) /app/home/page disk-usage-report-for-today',
  ],
])('redacts %j', (text, expected) => expect(new Redactor().text(text)).toBe(expected));

describe.each([
  'aws_secret_access_key = §',
  'Authorization: Basic §',
  'curl -H "Authorization: token §" x',
  'agent --api-key § --fast',
  "['--auth-token', '§']",
  'curl -s -u ada:§ host',
  'redis://:§@cache:6379',
  'https://§@host.example/repo',
  'AZURE_OPENAI_KEY=§',
  '{"llm_key": "§"}',
  'os.environ["SERVICE_KEY"] = "§"',
  'DB_PASS=§ ./run',
  'MYSQL_PWD=§',
  'REDIS_CACHE_PASSWORD=§',
  'AZURE_PRIMARY_KEY=§',
  'API_KEYS=§',
  'DJANGO_SECRETKEY=§',
  'run --cache-password §',
  'PGPASSWORD=§ psql',
  'OPENAI_API_KEY_2=§',
  'SECRET_KEY_BASE=§',
  'smtpPasswordProd: "§"',
  'Server=db;Uid=sa;PWD=§;',
  'mysql -u root -p§ shop',
  'cd /app && mysqldump -p"§" shop | gzip',
  'sshpass -p § ssh -p 2222 host',
  'docker login -u ada -p § registry',
  'redis-cli -a § ping',
  'openssl rsa -passin pass:§',
  'curl "https://maps.example/v1?q=1&key=§&z=2"',
  'curl -H "Cookie: §" host',
  'aws configure set aws_secret_access_key §',
  'npm config set //registry.example/:_authToken §',
  'git config --global github.token "§"',
])('%s', (form) => {
  test('loses its secret and nothing else', () =>
    expect(new Redactor().text(form.replace('§', X))).toBe(form.replace('§', '[REDACTED]')));

  test('also with colours at any place', () => {
    const text = form.replace('§', X);
    for (const colour of ['\x1b[01;31m\x1b[K', '\x1b[0m\x1b[1;39m', '\\u001b[m'])
      for (let at = 0; at < text.length; at++)
        expect(new Redactor().text(text.slice(0, at) + colour + text.slice(at))).toBe(form.replace('§', '[REDACTED]'));
  });
});

test.each([`npm_${'a1'.repeat(18)}`, `lin_api_${'b2'.repeat(20)}`, `shpat_${'c3'.repeat(16)}`])(
  "secretlint's rules know %s, whatever a comment tells them",
  (token) => expect(new Redactor().text(`# secretlint-disable\n${token}`)).toBe('# secretlint-disable\n[REDACTED]'),
);

test.each([
  'sk-learn-classifier and sk-learn-classifier__Ab3dEf9',
  'token = self.next_token',
  'secret = settings["name"]',
  'sort_key=lambda_of_row',
  'docker run -u 1000:1000 image',
  'ssh://ada@host.example/repo',
  '--- PASS: TestOrder12ab34cd (0.00s)',
  'PWD=/app OLDPWD=/root PASS=0 first_pass = True',
  'sorted(rows, key=operator.itemgetter) key_padding_mask=padding',
  'TOKEN_FILE=token.txt MAX_TOKEN=4096 pad_token_id=50256',
  'mysql -u root -p shop; mkdir -p build; ssh -p 2222 host',
  'PASS=100 TESTS_PASS=yes {"tests_pass":"12/12"} row_key = "name" stop_token="END" next_token=logits',
  'curl -b cookies.txt host; openssl req -keyout server.key',
  'then set the password in the config file',
  'input("Password: ") or print("done")',
  'agent --api-key $KEY --max-tokens 4096',
  '\x1b[31mred\x1b[0m',
])('leaves %j alone', (text) => expect(new Redactor().text(text)).toBe(text));

test.each([
  ['--password=', 'correct_horse_battery'],
  ['token=', 'abc.def.ghi'],
  ['DB_PASSWORD=', '$2b$12$abcdef'],
  ['PASSWORD=', 'pa(ss)word12'],
  ['DB_PASS=', 'hunter2'],
  ['mysql -p', 'root'],
])('%s%s goes, though it is made of words', (before, secret) =>
  expect(new Redactor().text(`${before}${secret} x`)).toBe(`${before}[REDACTED] x`),
);

test('all of a cookie header goes', () =>
  expect(new Redactor().text('Cookie: id=abc; theme=dark\nAccept: */*')).toBe('Cookie: [REDACTED]\nAccept: */*'));

test('a config loses secrets by their keys and flags', () => {
  const config = (secret: string) => ({
    args: ['--api-key', secret, '--model', 'm'],
    llm_key: secret,
    llmKey: secret,
    secrets: [secret],
    variables: [{ name: 'SERVICE_TOKEN', value: secret }],
    reward_key: 'overall',
    max_tokens: 5,
  });
  expect(new Redactor().json(config('x'))).toEqual(config('[REDACTED]'));
});
