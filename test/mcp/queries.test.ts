import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { connect } from '../support/client.ts';
import { createProject, json, resources } from '../support/project.ts';
import { createTeam } from '../support/team.ts';
import { sentences } from '../support/translating.ts';

let project;
let web;

beforeAll(async () => {
  project = await createProject({
    'locales/en.json': json({
      pay: 'Pay the invoice',
      quote: "It's 100%; or so",
      hi: 'Hi {{name}}',
      n_one: 'A file',
      n_other: '{{count}} big files',
    }),
    'locales/de.json': json({ pay: 'Rechnung zahlen', hi: 'Hallo' }),
    'locales/fr.json': '{}',
    'res/values/strings.xml': resources(
      '<!-- A heading -->',
      '<string name="title">Invoices</string>',
      '<string name="app" translatable="false">Invoicer</string>',
    ),
  });
  await project.apply('de', { title: 'Rechnungen' });
  web = (await project.read('de')).pay.channelId;
});

const query = (whereCondition, args) => project.call('source_query', { targetLang: 'de', whereCondition, ...args });

describe('source_query', () => {
  test('a row has every column', async () => {
    const { translationUnits, total } = await query("sid = 'title'", { sourceLang: 'English' });
    const { guid } = (await project.read('de')).title;
    expect([total, translationUnits]).toEqual([
      1,
      [
        {
          guid,
          channel: 'android',
          prj: project.projectId,
          rid: 'res/values/strings.xml',
          sid: 'title',
          nsrc: 'Invoices',
          ntgt: 'Rechnungen',
          q: 80,
          minQ: 50,
          notes: 'A heading',
          mf: 'android',
          words: 1,
          chars: 8,
          state: 'translated',
          origin: 'agent',
        },
      ],
    ]);
    expect((await query(`guid IN ('${guid}', 'x')`)).total).toBe(1);
  });

  test.each([
    [undefined, 'pay quote hi n title'],
    ['true', 'pay quote hi n title'],
    ["nsrc LIKE '%INVOICE%'", 'pay title'],
    ["nsrc NOT LIKE '%invoice%' and NTGT is null;", 'quote n'],
    ["nsrc = 'It''s 100%; or so'", 'quote'],
    ["nsrc LIKE '%!%%' ESCAPE '!'", 'quote'],
    [`nsrc LIKE '%${'x'.repeat(60)}%' OR sid == 'hi'`, 'hi'],
    ['q < minQ', 'hi'],
    ['q IS NOT NULL AND NOT (q BETWEEN 0 AND 85)', 'pay'],
    ["state NOT IN ('missing', 'translated') OR words = 3 AND chars > 15", 'hi n'],
    ["channel <> 'android' AND mf = 'i18next' AND rid LIKE 'locales/%' AND \"sid\" >= 'p'", 'pay quote'],
    [
      "upper(substr(notes, 3, 4)) = 'HEAD' AND instr(lower(trim(ntgt)), 'rech') AND length(coalesce(prj, '')) > 0",
      'title',
    ],
    ['segProps IS NOT NULL AND 1 = 0', ''],
  ])('%s', async (condition, keys) => {
    const { translationUnits, total } = await query(condition);
    expect([translationUnits.map(({ sid }) => sid).join(' '), total]).toEqual([keys, translationUnits.length]);
  });

  test('OR does not escape the channel', async () => {
    expect((await query("sid = 'pay' OR 1 = 1", { channel: 'android' })).translationUnits).toMatchObject([
      { sid: 'title' },
    ]);
  });

  test.each([
    "sid = 'a'; DELETE FROM keys",
    'sid IN (SELECT value FROM settings)',
    '1) UNION SELECT 1 --',
    'zeroblob(1000000000)',
    "replace(nsrc, 'a', nsrc) = ''",
    'k.text = 1',
    'constructor',
    'nsrc = "Invoices"',
    "nsrc LIKE 'open",
    'lower(nsrc, 1)',
    `${'('.repeat(5000)}1${')'.repeat(5000)}`,
    `${'NOT '.repeat(5000)}1`,
    Array(100).fill('q = 1').join(' OR '),
  ])('refuses %.60s with the columns and an example', async (whereCondition) => {
    expect(await project.refusal('source_query', { targetLang: 'de', whereCondition })).toMatchObject({
      code: 'INVALID_INPUT',
      hints: [expect.stringContaining('nsrc, ntgt'), expect.any(String), expect.stringContaining('Example')],
    });
  });

  test('any sequence of its words gives rows or a refusal, and the largest conditions run', async () => {
    const words =
      "nsrc q channel mf words ( ) , = < NOT AND OR IS NULL IN LIKE BETWEEN ESCAPE substr 'a%' '' 1 -2.5 ' \" ;".split(
        ' ',
      );
    const largest = [
      Array(60).fill('mf = channel').join(' OR '),
      `${'(words > 0 AND q IS NULL OR '.repeat(11)}${Array(27).fill('words = 1').join(' AND ')}${')'.repeat(11)}`,
    ];
    for (const condition of largest) await query(condition);
    for (const parts of await fc.sample(fc.array(fc.constantFrom(...words), { maxLength: 6 }), {
      seed: 7,
      numRuns: 250,
    })) {
      const { isError, content } = await project.mcp.client.callTool({
        name: 'source_query',
        arguments: { projectId: project.projectId, targetLang: 'de', whereCondition: parts.join(' ') },
      });
      expect(isError ? JSON.parse(content[0].text).code : 'INVALID_INPUT').toBe('INVALID_INPUT');
    }
  });

  test.each([
    ["nsrc LIKE '%the apple from%'", 186],
    ["state = 'missing'", 2400],
    [undefined, 2400],
  ])('pages of %s lose nothing', async (whereCondition, count) => {
    const texts = json(sentences(1200));
    const large = await createProject({ 'locales/en/a.json': texts, 'locales/en/b.json': texts }, ['de']);
    const guids = [];
    for (let cursor, page; cursor || !page; cursor = page.nextCursor) {
      page = await large.call('source_query', { targetLang: 'de', whereCondition, cursor, limit: 5000 });
      expect([page.total, JSON.stringify(page).length <= 32_000]).toEqual([count, true]);
      guids.push(...page.translationUnits.map(({ guid }) => guid));
    }
    expect([guids.length, new Set(guids).size]).toEqual([count, count]);
  });
});

describe('status', () => {
  const status = (include, args) => project.call('status', { include, ...args });
  const detailed = { detailLevel: 'detailed' };

  test('by default it lists the channels, the providers and the language pairs', async () => {
    const result = await status();
    expect(result).toMatchObject({
      channels: {
        [web]: [
          {
            project: project.projectId,
            sourceLang: 'en',
            targetLangs: ['de', 'fr'],
            segmentCount: 4,
            lastModified: expect.any(String),
          },
        ],
        android: [{ segmentCount: 1 }],
      },
      providers: {
        deepl: { type: 'mt', available: false, error: 'Set DEEPL_API_KEY on the server.' },
        memory: { available: true },
      },
      languagePairs: { desired: { en: ['de', 'fr'] } },
    });
    expect([result.coverage, result.details, Object.keys(result.channels)]).toEqual([
      undefined,
      undefined,
      [web, 'android'],
    ]);
    expect((await status(['providers'], { ...detailed, provider: 'google' })).providers).toEqual({
      google: expect.objectContaining({ costPerMChar: 20, quality: 60 }),
    });
  });

  test('coverage counts each key once, and follows the filters', async () => {
    expect(await status(['coverage'], detailed)).toMatchObject({
      coverage: {
        'en→de': {
          totalSegments: 5,
          translated: 2,
          untranslated: 2,
          lowQuality: 1,
          inFlight: 0,
          coveragePercentage: '40.00',
        },
        'en→fr': { untranslated: 5 },
      },
      coverageSummary: { total: 10, translated: 2, untranslated: 7, lowQuality: 1, coverage: 0.2 },
      details: { channelCount: 2 },
    });
    expect((await status(['coverage'], { channel: 'android', targetLang: 'German' })).coverage).toEqual({
      'en→de': { totalSegments: 1, translated: 1, untranslated: 0, stale: 0, invalid: 0, coveragePercentage: '100.00' },
    });
    expect((await status(['coverage'], { sourceLang: 'ja' })).coverage).toEqual({});
    for (const filter of [{ channel: 'nope' }, { provider: 'nope' }])
      expect((await project.refusal('status', filter)).code).toBe('NOT_FOUND');
  });

  test('memory is counted by origin, and jobs, revisions and uploads are listed', async () => {
    const own = await createProject({
      'locales/en.json': json({ a: 'One', b: 'One', c: 'Two' }),
      'locales/de.json': json({ a: 'Eins', c: 'Zwei' }),
    });
    const { taskId } = await own.call('translate', { provider: 'memory' });
    await own.import({ 'locales/en.json': json({ a: 'One', b: 'One' }) });
    await own.call('upload_file', { name: 'notes.txt', text: 'x' });
    expect((await own.call('status', { include: ['translationMemory'] })).translationMemory).toEqual({ 'en→de': 3 });
    expect(
      await own.call('status', { include: ['translationMemory', 'jobs', 'revisions', 'uploads'], ...detailed }),
    ).toMatchObject({
      translationMemory: {
        'en→de': {
          imported: { translationUnitCount: 2, redundancy: 1 },
          memory: { translationUnitCount: 1, jobCount: 1 },
        },
      },
      jobs: { 'en→de': [{ jobGuid: taskId, status: 'Done', translationProvider: 'memory' }] },
      revisions: [
        { kind: 'import' },
        { kind: 'translate', summary: '1 translated into de by memory' },
        { revision: 1 },
      ],
      uploads: [{ name: 'notes.txt' }],
    });
    expect((await own.call('status', { include: ['jobs'], provider: 'deepl' })).jobs).toEqual({});
  });

  test('with several projects and none named, it lists them', async () => {
    const mcp = await connect(await createTeam(['shop', 'blog']));
    expect((await mcp.call('status')).projects).toEqual(['blog', 'default', 'shop']);
    expect((await mcp.refusal('status', { include: ['coverage'] })).code).toBe('INVALID_INPUT');
  });
});
