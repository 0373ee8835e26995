// Mutated arguments and files through the real server: an answer or a clear refusal, never INTERNAL.
import { beforeAll, expect, test } from 'vitest';
import { CONDITION, HARD_FILES } from '../support/hard-samples.ts';
import { mutants, runsIn, withRun } from '../support/mutate.ts';
import { createProject, json, newProjectId } from '../support/project.ts';
import { SAMPLE_PATHS } from '../support/samples.ts';

const seed = Number(process.env.MUTATION_SEED ?? 1);
const scale = Number(process.env.MUTATION_SCALE ?? 1);
const texts = (prefix) => json({ a: `${prefix} a'b`, b: `${prefix} text {{name}}`, n_one: 'One', n_other: 'Many' });
let project;

beforeAll(async () => {
  project = await createProject({ 'locales/en/app.json': texts('Some'), 'locales/de/app.json': texts('Etwas') }, [
    'fr',
  ]);
  await project.call('update_glossary', {
    setId: 'terms',
    targetLang: 'de',
    entries: ['a', 'b'].map((source) => ({ source, target: 'c' })),
  });
});

/** The arguments that made the server fail, and how many calls it answered. */
async function survive(name, variants) {
  const outcome = { crashes: [], answered: 0 };
  for (const args of variants) {
    const result = await project.mcp.client.callTool({ name, arguments: { projectId: project.projectId, ...args } });
    if (!result.isError) outcome.answered++;
    else if (JSON.parse(result.content[0].text).code === 'INTERNAL') outcome.crashes.push(args);
  }
  expect(outcome.crashes).toEqual([]);
  return outcome.answered;
}

const damaged = (sample, count, tokens) => [
  sample,
  ...mutants(sample, { seed, count: count * scale, tokens }),
  ...runsIn(sample, { seed, count: (count * scale) / 8 }).map((run, index) =>
    withRun(sample, run, index % 2 ? 300 : 15_000),
  ),
];

test('whereCondition', async () => {
  const words =
    "AND OR NOT ( ) IN LIKE ESCAPE IS NULL '' ' mf q prj rid guid segProps trim( coalesce( 1e999 -0 ?1 -- /*";
  const tokens = words.split(' ').map((word) => ` ${word} `);
  const conditions = [
    ...damaged(CONDITION, 200, tokens),
    ...damaged("nsrc LIKE '%text%' OR q = 1", 100, tokens),
    Array(60).fill('words = mf').join(' OR '),
    `${'NOT '.repeat(11)}${Array(59).fill("q NOT LIKE 'a'").join(' AND ')}`,
    `${'coalesce('.repeat(12)}q${', mf, mf, mf)'.repeat(12)}`,
    `q < ${'9'.repeat(400)} OR nsrc LIKE '${'\ud800'.repeat(16)}' OR nsrc LIKE '%' ESCAPE '%'`,
  ];
  const variants = conditions.map((whereCondition) => ({ targetLang: 'de', whereCondition }));
  expect(await survive('source_query', variants)).toBeGreaterThan(10);
});

test.each([
  ['read_translations', { targetLang: 'de' }],
  ['source_query', { targetLang: 'de' }],
  ['prepare_translation_plan', { targetLang: 'fr' }],
  ['query_glossary', { setId: 'terms' }],
  ['list_languages', {}],
])('a cursor of %s', async (name, args) => {
  const { nextCursor } = await project.call(name, { ...args, limit: 1 });
  const inside = damaged(Buffer.from(nextCursor, 'base64url').toString(), 32, ['9007199254740991', '-1', '1.5', '""']);
  const cursors = [...inside.map((text) => Buffer.from(text).toString('base64url')), ...damaged(nextCursor, 8)];
  const variants = cursors.map((cursor) => ({ ...args, cursor }));
  expect(await survive(name, variants)).toBeGreaterThan(0);
});

test('cron and its time zone', async () => {
  const tokens = ['L', 'W', '#5', '/0', '31', '30 2 ', '@daily', 'FEB', '?', '+'];
  const variants = [
    ...['*/15 2-4,6 1 JAN-MAR 1#2', '0 0 30 2 *', '0 0 0 L * 5L']
      .flatMap((each) => damaged(each, 24, tokens))
      .map((cron) => ({ cron })),
    ...damaged('Europe/Berlin', 8).map((timeZone) => ({ cron: '30 2 * * *', timeZone })),
  ].map((args) => ({ provider: 'pseudo', targetLangs: ['en-XA'], ...args }));
  await project.call('add_locale', { targetLang: 'en-XA' });
  try {
    expect(await survive('set_schedule', variants)).toBeGreaterThan(3);
  } finally {
    await project.call('set_schedule', { enabled: false });
  }
});

test.each(Object.entries(HARD_FILES))('a %s file, imported over its earlier self', async (format, sample) => {
  const projectId = newProjectId();
  const variants = [sample, ...mutants(sample, { seed, count: 6 * scale })].map((text) => ({
    projectId,
    files: [{ path: SAMPLE_PATHS[format][0], text }],
  }));
  expect(await survive('import_files', variants)).toBeGreaterThan(0);
});
