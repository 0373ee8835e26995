// The example workflow's own shell steps, with a bare repository for GitHub and a script for `gh`.
import { execFile } from 'node:child_process';
import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Folder, pushedApp } from '../support/folder.ts';
import { json } from '../support/project.ts';
import { ROOT } from '../support/server.ts';

const { steps } = parse(readFileSync(join(ROOT, 'examples/github/wordferry.yml'), 'utf8')).jobs.sync;

const GH = `#!/bin/sh
cd "$(dirname "$0")"
case $2 in
  list) cat open ;;
  create) echo 7 > open; echo created >> log ;;
  close) : > open; echo closed >> log ;;
esac
`;

test('the workflow pushes each merge and keeps one pull request, without writing over a reviewer', async () => {
  const { folder, project } = await pushedApp(
    { 'locales/en.json': json({ a: 'One' }), 'locales/de.json': '{}\n' },
    { git: true },
  );
  const [hub, gh] = [new Folder(), new Folder({ gh: GH, open: '', log: '' })];
  chmodSync(gh.path('gh'), 0o755);
  hub.git('clone', '--bare', folder.root, '.');
  const proposed = () => JSON.parse(hub.git('show', 'wordferry-translations:locales/de.json'));
  async function run() {
    const runner = new Folder();
    runner.git('clone', hub.root, 'app');
    symlinkSync(ROOT, runner.path('wordferry'));
    const PATH = [gh.root, dirname(process.execPath), process.env.PATH].join(':');
    for (const step of steps.filter((each) => each['working-directory'] === 'app'))
      await promisify(execFile)('bash', ['-e', '-c', step.run], {
        cwd: runner.path('app'),
        env: { ...step.env, ...runner.env, PATH },
      });
  }

  await project.apply('de', { a: 'Eins' });
  folder.write('locales/en.json', json({ a: 'One', b: 'Two' }));
  folder.commit();
  folder.git('push', hub.root, 'main');
  await run();
  expect(proposed()).toEqual({ a: 'Eins' });

  await project.apply('de', { b: 'Zwo' });
  await run();
  expect([proposed(), gh.read('log')]).toEqual([{ a: 'Eins', b: 'Zwo' }, 'created\n']);

  folder.git('pull', hub.root, 'wordferry-translations');
  folder.replace('locales/de.json', 'Zwo', 'Zwei');
  folder.commit();
  folder.git('push', hub.root, 'main:wordferry-translations');
  await run();
  expect(proposed()).toEqual({ a: 'Eins', b: 'Zwei' });

  folder.git('push', hub.root, 'main');
  await run();
  expect([(await project.read('de')).b, gh.read('log')]).toMatchObject([
    { translation: 'Zwei', origin: 'person' },
    'created\nclosed\n',
  ]);
});
