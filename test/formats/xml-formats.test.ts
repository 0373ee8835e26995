import { describe, expect, test } from 'vitest';
import { createProject, errorCodes } from '../support/project.ts';
import { qtFile, qtMessage, resx, resxString, transUnit, xliff12, xliff20 } from '../support/samples.ts';

describe('XLIFF', () => {
  const [SOURCE, FRENCH] = ['locale/messages.xlf', 'locale/messages.fr.xlf'];
  const french = (units) => xliff12(units, ' target-language="fr"');
  const DAY = `<x id="D" equiv-text="{{ day | date : 'short' }}"/>`;

  test('an inline element is shown short, and written again to the byte', async () => {
    const project = await createProject(
      { [SOURCE]: xliff12([transUnit('due', `Due: ${DAY} <g id="1" ctype="bold">now</g>`)]) },
      ['fr'],
    );
    expect((await project.plan('fr')).items[0]).toMatchObject({
      source: 'Due: <x id="D"/> <g id="1">now</g>',
      placeholders: ['<x id="D"/>'],
    });
    expect(errorCodes(await project.problems('fr', { due: 'Échéance' }))).toEqual([
      'placeholder_missing',
      'markup_missing',
    ]);
    await project.apply('fr', { due: `<g id="1">Échéance</g>\u00a0: ${DAY} & co` });
    const target = `<target state="translated"><g id="1" ctype="bold">Échéance</g>\u00a0: ${DAY} &amp; co</target>`;
    expect(await project.text(FRENCH)).toBe(
      french([transUnit('due', `Due: ${DAY} <g id="1" ctype="bold">now</g>`, target)]),
    );
  });

  test('each segment of a 2.0 unit gets its target, and what lies between them stays', async () => {
    const gap = '<ignorable><source> </source></ignorable>';
    const project = await createProject(
      {
        [SOURCE]: xliff20([
          `<unit id="u"><segment><source>Dig.</source></segment>${gap}<segment><source>Then sow.</source></segment>${gap}</unit>`,
        ]),
      },
      ['fr'],
    );
    await project.apply('fr', { 'u[0]': 'Creusez.', 'u[1]': 'Puis semez.' });
    const segment = (source, target) =>
      `<segment state="translated"><source>${source}</source><target>${target}</target></segment>`;
    const unit = `<unit id="u">${segment('Dig.', 'Creusez.')}${gap}${segment('Then sow.', 'Puis semez.')}${gap}</unit>`;
    expect(await project.text(FRENCH)).toBe(xliff20([unit]).replace('srcLang="en"', '$& trgLang="fr"'));
  });

  test('states, changed sources and translate="no" are honoured', async () => {
    const units = [
      transUnit('a', 'A'),
      transUnit('b', 'B'),
      transUnit('c', 'New C'),
      transUnit('d', 'D').replace('>', ' translate="no">'),
    ];
    const targets = [
      transUnit('a', 'A', '<target state="new">A</target>'),
      transUnit('b', 'B', '<target state="needs-review-translation">x</target>'),
      transUnit('c', 'C', '<target>y</target>'),
    ];
    const project = await createProject({ [SOURCE]: xliff12(units), [FRENCH]: french(targets) });
    expect(await project.locale('fr')).toMatchObject({ translated: 0, missing: 1, stale: 2 });
    await project.apply('fr', { a: 'A', b: 'x', c: 'z' });
    const done = (text) => `<target state="translated">${text}</target>`;
    expect(await project.text(FRENCH)).toBe(
      french([
        transUnit('a', 'A', done('A')),
        transUnit('b', 'B', done('x')),
        transUnit('c', 'New C', '<target>z</target>'),
      ]),
    );
  });

  test("Angular's plural is asked for in the target's forms", async () => {
    const plural = '{VAR_PLURAL, plural, one {a bulb} other {<x id="INTERPOLATION" equiv-text="{{n}}"/> bulbs}}';
    const project = await createProject({ [SOURCE]: xliff12([transUnit('n', plural)]) }, ['ja']);
    await project.apply('ja', { n: { other: '<x id="INTERPOLATION"/>個' } });
    expect(await project.text('locale/messages.ja.xlf')).toContain(
      '>{VAR_PLURAL, plural, other {<x id="INTERPOLATION" equiv-text="{{n}}"/>個}}</target>',
    );
  });

  test('one bilingual file is enough', async () => {
    const project = await createProject(
      { 'job.xliff': french([transUnit('a', 'A', '<target>Un</target>'), transUnit('b', 'B')]) },
      ['de'],
    );
    await project.apply('fr', { b: 'Deux' });
    await project.apply('de', { a: 'Eins' });
    expect(await project.text('job.xliff')).toBe(
      french([transUnit('a', 'A', '<target>Un</target>'), transUnit('b', 'B', '<target>Deux</target>')]),
    );
    expect(await project.text('job.de.xliff')).toBe(
      xliff12([transUnit('a', 'A', '<target state="translated">Eins</target>')], ' target-language="de"'),
    );
  });

  test("Symfony's sources are keys, and its English file has the texts", async () => {
    const project = await createProject({
      'translations/messages.en.xlf': xliff12([
        transUnit('1', 'hi', '<target>Hi %name%</target>'),
        transUnit('2', 'bye', '<target>Bye</target>'),
      ]),
      'translations/messages.fr.xlf': french([transUnit('1', 'bye', '<target>Salut</target>')]),
    });
    expect(Object.values(await project.read('fr'))).toMatchObject([
      { source: 'Hi %name%', state: 'missing' },
      { source: 'Bye', translation: 'Salut' },
    ]);
    expect(errorCodes(await project.problems('fr', { hi: 'Bonjour' }))).toEqual(['placeholder_missing']);
    await project.apply('fr', { hi: 'Bonjour %name%' });
    const text = await project.text('translations/messages.fr.xlf');
    expect(new Set(text.match(/ id="[^"]*"/g)).size).toBe(2);
    await project.call('add_key', { keys: [{ key: 'dig', value: 'Dig' }] });
    expect(await project.text('translations/messages.en.xlf')).toContain(
      transUnit('dig', 'dig', '<target>Dig</target>'),
    );
  });

  test('a declared legacy encoding is kept, with references for what it lacks', async () => {
    const latin = (text) =>
      Buffer.from(french([transUnit('a', 'A', `<target>${text}</target>`)]).replace('UTF-8', 'windows-1252'), 'latin1');
    const project = await createProject({ [SOURCE]: xliff12([transUnit('a', 'A')]), [FRENCH]: latin('Été') });
    expect((await project.read('fr')).a.translation).toBe('Été');
    await project.apply('fr', { a: 'Été € 🌱' });
    expect(await project.bytes(FRENCH)).toEqual(latin('Été \x80 &#127793;'));
  });
});

describe('RESX', () => {
  const SOURCE = 'App/Form.resx';
  const PICTURE = '<data name="logo" type="System.Drawing.Bitmap, System.Drawing">\n    <value>AAAA</value>\n  </data>';
  const comment = (text) => `\n    <comment>${text}</comment>`;

  test("only strings are offered, and a new file has the source's headers", async () => {
    const entries = [
      PICTURE,
      resxString('ok.Text', '&amp;OK {0}', comment('A button {MaxLength=12}')),
      resxString('&gt;&gt;ok.Name', 'ok'),
      resxString('ok.ImageKey', 'tick'),
      resxString('id', 'X', comment('{Locked}')),
    ];
    const project = await createProject({ [SOURCE]: resx(...entries) }, ['pt-BR']);
    expect((await project.plan('pt-BR')).items).toMatchObject([
      { key: 'ok.Text', description: 'A button', maxLength: 12, placeholders: ['{0}'] },
    ]);
    expect((await project.call('inspect_project')).skipped[0].reason).toContain('not strings: 1');
    await project.apply('pt-BR', { 'ok.Text': '&Sim {0}' });
    expect(await project.text('App/Form.pt-BR.resx')).toBe(resx(resxString('ok.Text', '&amp;Sim {0}')));
  });

  test('add_key and describe_keys edit the source', async () => {
    const project = await createProject({ [SOURCE]: resx(resxString('a', 'A', comment('{Locked="A"} Old'))) });
    await project.call('add_key', { keys: [{ key: 'b', value: 'B <', description: 'New' }] });
    await project.call('describe_keys', { keys: [{ key: 'a', description: 'Better' }] });
    expect(await project.text(SOURCE)).toBe(
      resx(resxString('a', 'A', comment('Better {Locked="A"}')), resxString('b', 'B &lt;', comment('New'))),
    );
    expect((await project.refusal('add_key', { keys: [{ key: 'B', value: 'x' }] })).message).toContain(
      'already has "b"',
    );
  });
});

describe('Qt', () => {
  const done = (text) => `<translation>${text}</translation>`;
  const GERMAN = 'ts/app_de.ts';

  test('unfinished, vanished and disambiguated messages, in a file that is its own template', async () => {
    const noun = (rest) => qtMessage('Plant', `<comment>noun</comment>\n        ${rest}`);
    const messages = (verb, thing) => [
      qtMessage('Plant', verb),
      noun(thing),
      qtMessage('Old', '<translation type="vanished">Alt</translation>'),
    ];
    const project = await createProject(
      {
        [GERMAN]: qtFile('de', {
          Main: messages('<translation type="unfinished">Setzen</translation>', '<translation type="unfinished"/>'),
        }),
      },
      ['fr'],
    );
    const { items } = await project.call('read_translations', { targetLang: 'de' });
    expect(items).toMatchObject([
      { key: 'Main::Plant', state: 'stale' },
      { context: 'noun', state: 'missing' },
    ]);
    await project.apply('de', { [items[0].guid]: 'Setzen', [items[1].guid]: '"Pflanze"' });
    await project.apply('fr', { [items[1].guid]: 'Plante' });
    expect(await project.text(GERMAN)).toBe(
      qtFile('de', { Main: messages(done('Setzen'), done('&quot;Pflanze&quot;')) }),
    );
    expect(await project.text('ts/app_fr.ts')).toBe(qtFile('fr', { Main: [noun(done('Plante'))] }));
  });

  test("plural forms are Qt's, not CLDR's", async () => {
    const project = await createProject(
      { [GERMAN]: qtFile('de', { Main: [qtMessage('%n bulb(s)', undefined, ' numerus="yes"')] }) },
      ['tr', 'ru'],
    );
    expect((await project.plan('tr')).items[0].pluralCategories).toEqual(['other']);
    expect((await project.plan('ru')).items[0].pluralCategories).toEqual(['one', 'few', 'many']);
  });

  test('add_key takes a plural as one text', async () => {
    const project = await createProject({ [GERMAN]: qtFile('de', { Main: [qtMessage('A')] }) });
    await project.call('add_key', { keys: [{ key: 'Main::%n bed(s)', forms: { other: '%n bed(s)' } }] });
    expect((await project.plan('de')).items[1].pluralCategories).toEqual(['one', 'other']);
    expect((await project.call('add_locale', { targetLang: 'tr' })).pluralCategories).toEqual(['other']);
  });

  test('add_key needs the class', async () => {
    const project = await createProject({ [GERMAN]: qtFile('de', { Main: [qtMessage('A')] }) });
    expect((await project.refusal('add_key', { keys: [{ key: 'b', value: 'B' }] })).message).toContain('MainWindow::B');
    await project.call('add_key', {
      keys: [
        { key: 'Main::B', value: 'B' },
        { key: 'ns::Other::C', value: 'C' },
      ],
    });
    expect(await project.text(GERMAN)).toBe(
      qtFile('de', { Main: [qtMessage('A'), qtMessage('B')], 'ns::Other': [qtMessage('C')] }),
    );
  });
});
