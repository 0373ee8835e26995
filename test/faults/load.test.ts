import { expect, test } from 'vitest';
import { connect } from '../support/client.ts';
import { taskOf } from '../support/documents.ts';
import { fake } from '../support/engines.ts';
import { json, openProject } from '../support/project.ts';
import { createTeam } from '../support/team.ts';
import { mapValues, sentences, translatingServer } from '../support/translating.ts';
import { auditIndex } from './audit.ts';
import { edition } from './user.ts';

const world = translatingServer({ WORDFERRY_DAILY_CHARACTERS: '1000000000' });
const range = (count) => Array.from({ length: count }, (_, index) => index);

test('50 clients that write to the same two files lose nothing, and of those that raise one count only one wins each time', async () => {
  const source = { ...sentences(200), count: 'Count' };
  const app = await world.app(source, { de: { count: 'Zahl 0' } });
  const clients = await Promise.all(range(50).map(() => openProject(app.projectId, world.server)));
  const revisions = [];
  let raised = 0;
  const raise = async (client) => {
    const { planId, items } = await client.plan('de', { keys: ['count'] });
    const number = Number(/\d+/.exec(JSON.stringify(items[0].previous))[0]);
    // The same text again would be taken for a repeated call.
    const translations = [{ id: items[0].id, text: `Zahl ${number + 1} ${'i'.repeat(clients.indexOf(client) + 1)}` }];
    await client.mcp.call('apply_translations', { planId, translations }).then(
      () => raised++,
      ({ message }) => expect(message).toContain('PROJECT_CHANGED'),
    );
  };
  await Promise.all(
    clients.map(async (client, number) => {
      for (const key of range(4).map((turn) => `k${number + 50 * turn}`)) {
        revisions.push((await client.apply('de', { [key]: fake(source[key]) })).revision);
        await raise(client);
      }
      revisions.push((await client.call('add_key', { keys: [{ key: `own${number}`, value: 'Own' }] })).revision);
    }),
  );
  const { count, ...others } = await app.file();
  expect(others).toEqual(mapValues(sentences(200), (text) => fake(text)));
  expect(count).toMatch(`Zahl ${raised} `);
  expect(raised).toBeLessThan(200);
  expect(new Set(revisions).size).toBe(250);
  expect(await app.call('inspect_project')).toMatchObject({ keyCount: 251, revision: 251 + raised });
  await auditIndex(app.mcp, app.projectId);
});

test('200 projects that are made, written to and translated at once each end with their own texts', async () => {
  const team = await createTeam([], world.server);
  const mcp = await connect(team);
  await Promise.all(
    range(200).map(async (number) => {
      const project = await openProject(`app${number}`, team);
      const source = edition(`App ${number}`, 10);
      const files = Object.entries({ en: source, de: {} }).map(([lang, texts]) => ({
        path: `locales/${lang}.json`,
        text: json(texts),
      }));
      await project.call('import_files', { files });
      const own = { k0: `Eigener ${fake(source.k0)}` };
      await project.apply('de', own);
      const { taskId } = await project.call('translate', { provider: 'deepl', waitSeconds: 0 });
      await expect.poll(() => taskOf(mcp, taskId), { timeout: 300_000 }).toMatchObject({ status: 'Done' });
      expect(JSON.parse(await project.text('locales/de.json'))).toEqual({
        ...mapValues(source, (text) => fake(text)),
        ...own,
      });
    }),
  );
  expect(world.engines.sent()).toHaveLength(200 * 9);
  expect((await mcp.call('status', { include: ['projects'] })).projects).toHaveLength(201);
});

/** Reads one key again and again until `work` has ended. Gives how many of those reads `isDuring` holds for. */
async function readsDuring(app, label, work, isDuring) {
  let isOver = false;
  const ended = work.finally(() => (isOver = true));
  const times = [];
  while (!isOver) {
    const start = performance.now();
    const summary = await app.call('inspect_project');
    if (isDuring(summary)) times.push(Math.round(performance.now() - start));
  }
  await ended;
  times.sort((a, b) => a - b);
  const [median, p95] = [0.5, 0.95].map((share) => times[Math.floor(times.length * share)]);
  console.log(`${label}: ${times.length} reads, median ${median} ms, p95 ${p95} ms, slowest ${times.at(-1)} ms`);
  return times.length;
}

test('reads are answered all through a long import and a long task', async () => {
  const app = await world.app(sentences(1), { de: {}, fr: {} });
  const files = range(100).flatMap((number) => {
    const source = edition(`Part ${number}`, 500);
    return [
      [`parts/en/p${number}.json`, json(source)],
      [`parts/de/p${number}.json`, json(mapValues(source, (text) => fake(text)))],
    ];
  });
  const importing = app.call('import_files', await app.importArguments(Object.fromEntries(files)));
  // One or two would also get in while R2 is waited for.
  expect(await readsDuring(app, 'Import', importing, ({ keyCount }) => keyCount === 1)).toBeGreaterThan(5);

  const translate = async (request) => {
    const { taskId } = await app.call('translate', { ...request, waitSeconds: 0 });
    await expect.poll(() => app.task(taskId), { timeout: 400_000 }).toMatchObject({ status: 'Done' });
  };
  await app.call('add_locale', { targetLang: 'en-XA' });
  for (const request of [
    { targetLang: 'en-XA', provider: 'pseudo' },
    { targetLang: 'fr', provider: 'deepl', whereCondition: "sid LIKE '%k1%'" },
  ]) {
    const isUnfinished = ({ locales }) => locales.find(({ lang }) => lang === request.targetLang).translated < 11_100;
    expect(await readsDuring(app, `Task of ${request.provider}`, translate(request), isUnfinished)).toBeGreaterThan(10);
  }
});
