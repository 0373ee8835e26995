import { describe, expect, test } from 'vitest';
import { drawingParagraph, entriesOf, odf, odfTable, part, textIn, xlsx, zip } from '../support/office-files.ts';
import { byTable, translateZipped } from '../support/office-translations.ts';

const SHEET = 'xl/worksheets/sheet1.xml';
const stringsIn = (entries) =>
  textIn(entries['xl/sharedStrings.xml'], { si: () => '|' })
    .split('|')
    .slice(1);
const formulasIn = (xml) => Array.from(xml.matchAll(/<f>(.*?)<\/f>/g), ([, formula]) => formula);

describe('XLSX', () => {
  const translate = (bytes, options = {}) => translateZipped('plan.xlsx', bytes, options);

  test('text is translated and stays text; a sheet of numbers and formulas keeps its bytes', async () => {
    const rich =
      '<r><t xml:space="preserve">Water </t></r><r><rPr><b/></rPr><t>daily</t></r><rPh sb="0" eb="1"><t>guide</t></rPh>';
    const source = xlsx([
      { name: 'Plan', rows: [['Sum of all', rich, 4, '=C1*2']] },
      { name: 'More', rows: [['<is><t>Line_x000D_\nbreak</t></is>']] },
    ]);
    const { sources, entries } = await translate(source, {
      translate: byTable({
        'Sum of all': '=Summe _x0041_',
        'Water <g1>daily</g1>': '<g1>Täglich</g1> gießen',
        'Line\r\nbreak': 'Neue\nZeile',
      }),
    });
    expect(sources).toEqual(['Sum of all', 'Water <g1>daily</g1>', 'Line\r\nbreak']);
    expect(stringsIn(entries)).toEqual(['=Summe _x005F_x0041_', 'Täglich gießen']);
    expect(entries['xl/sharedStrings.xml']).toMatch(/<r><rPr><b\/><\/rPr><t[^>]*>Täglich</);
    expect(entries[SHEET]).toBe(entriesOf(source)[SHEET]);
    expect(textIn(entries['xl/worksheets/sheet2.xml'])).toBe('Neue\nZeile');
  });

  test('text that a formula or a list of choices depends on stays, and is named', async () => {
    const rows = [['Done', 'Open', 'Very urgent job', 'Free text', '=COUNTIF(A1:D1,"done")+COUNTIF(A1:D1,"*urgent*")']];
    const after =
      '<dataValidations><dataValidation type="list" prompt="Pick one" sqref="B1"><formula1>"Open,Closed"</formula1></dataValidation></dataValidations>';
    const { entries, said } = await translate(xlsx([{ name: 'Plan', rows, after }]));
    expect(stringsIn(entries)).toEqual(['Done', 'Open', 'Very urgent job', 'ǂFree ǂtext']);
    expect(entries[SHEET]).toContain('prompt="ǂPick ǂone"');
    expect(said).toContain('Plan!A1, Plan!B1, Plan!C1: A formula');
  });

  test("a table's columns follow their header cells, stay unique, and are renamed in formulas", async () => {
    const columns = ['Cost', 'Costs', 'Net #'].map((name, index) => `<tableColumn id="${index + 1}" name="${name}"/>`);
    const table = part(
      'table',
      'xl/tables/table1.xml',
      'table name="T" ref="A1:C2"',
      `<tableColumns>${columns.join('')}</tableColumns>`,
    );
    const rows = [
      ['Cost', 'Costs', 'Net #'],
      [1, '=[@Cost]*2', "=SUM(T[[#This Row],[cost]:[Costs]])+SUM(T[Net '#])+[1]!T[Cost]"],
    ];
    const { entries } = await translate(xlsx([{ name: 'Plan', rows, links: [table] }]), {
      translate: byTable({ Cost: 'Kosten', Costs: 'Kosten', 'Net #': 'Netto [#]' }),
    });
    const names = ['Kosten', 'Kosten 2', 'Netto [#]'];
    expect(stringsIn(entries)).toEqual(names);
    expect(Array.from(entries[table.path].matchAll(/id="\d" name="(.*?)"/g), ([, name]) => name)).toEqual(names);
    expect(formulasIn(entries[SHEET])).toEqual([
      '[@[Kosten]]*2',
      "SUM(T[[#This Row],[Kosten]:[Kosten 2]])+SUM(T[Netto '['#']])+[1]!T[Cost]",
    ]);
  });

  test('sheets are renamed only when asked, within the rules, with every reference', async () => {
    const chart = part(
      'chart',
      'xl/charts/chart1.xml',
      'c:chartSpace',
      '<c:f>Costs!$A$1</c:f><c:strCache><c:v>Seeds</c:v></c:strCache>',
    );
    const drawing = part(
      'drawing',
      'xl/drawings/drawing1.xml',
      'xdr:wsDr',
      `<xdr:txBody>${drawingParagraph('Look here')}</xdr:txBody>`,
      [chart],
    );
    const rows = [['Seeds', "=costs!A1+'Old costs'!A1+SUM(Costs:Plan!B2)+[1]Costs!A1+MoreCosts!A1"]];
    const source = xlsx(
      [
        {
          name: 'Costs',
          rows,
          after: '<hyperlinks><hyperlink ref="A1" location="Plan!A1"/></hyperlinks>',
          links: [drawing],
        },
        { name: 'Old costs', rows: [[1]] },
        { name: 'Plan', rows: [[1]] },
      ],
      { after: '<definedNames><definedName name="First">Costs!$A$1</definedName></definedNames>' },
    );
    expect((await translate(source)).entries[SHEET]).toBe(entriesOf(source)[SHEET]);

    const long = "Coûts d'achat de toute la saison passée";
    const { entries } = await translate(source, {
      targetLang: 'fr',
      parts: { sheetNames: true },
      translate: byTable({ Costs: long, 'Old costs': long, Plan: 'Plan/an', Seeds: 'Graines' }),
    });
    const [first, second] = ["Coûts d'achat de toute la saiso", "Coûts d'achat de toute la sai 2"];
    const [one, two] = [first, second].map((name) => name.replace("'", "''"));
    expect(Array.from(entries['xl/workbook.xml'].matchAll(/<sheet name="(.*?)"/g), ([, name]) => name)).toEqual([
      first,
      second,
      'Plan an',
    ]);
    expect(formulasIn(entries[SHEET])).toEqual([
      `'${one}'!A1+'${two}'!A1+SUM('${one}:Plan an'!B2)+[1]Costs!A1+MoreCosts!A1`,
    ]);
    expect(entries[SHEET]).toContain(`location="'Plan an'!A1"`);
    expect(textIn(entries['xl/workbook.xml'])).toBe(`'${one}'!$A$1`);
    expect(textIn(entries[chart.path])).toBe(`'${one}'!$A$1Graines`);
  });

  test('a sheet that INDIRECT may reach keeps its name', async () => {
    const source = xlsx([{ name: 'North', rows: [['North', 'Rain', '=INDIRECT(A1&amp;"!B1")']] }]);
    const { entries, said } = await translate(source, { parts: { sheetNames: true } });
    expect(entries['xl/workbook.xml']).toContain('name="North"');
    expect(stringsIn(entries)).toEqual(['North', 'ǂRain']);
    expect(said).toContain("the sheet's name stays");
  });

  test("a formula's stored result follows its cell, and a text stored like one is translated", async () => {
    const entries = entriesOf(xlsx([{ name: 'Plan', rows: [['Rain', '=A1', 7]] }], { after: '<calcPr/>' }));
    entries[SHEET] = entries[SHEET]
      .replace('><f>A1</f>', ' t="str"><f>A1</f><v>Rain</v>')
      .replace('><v>7<', ' t="str"><v>Snow<');
    const result = await translate(zip(entries));
    expect(textIn(result.entries[SHEET])).toBe('0A1ǂRainǂSnow');
    expect(result.entries['xl/workbook.xml']).toContain('<calcPr fullCalcOnLoad="1"/>');
  });

  test('a pivot table follows its source', async () => {
    const fields =
      '<cacheSource type="worksheet"/><cacheField name="Crop"><sharedItems><s v="Bean"/><s v="Beans"/></sharedItems></cacheField>';
    const cache = part('pivotCacheDefinition', 'xl/pivotCache/cache.xml', 'pivotCacheDefinition', fields);
    const { entries } = await translate(
      xlsx([{ name: 'Plan', rows: [['Crop'], ['Bean'], ['Beans']] }], { links: [cache] }),
      {
        translate: byTable({ Crop: 'Frucht', Bean: 'Bohne', Beans: 'Bohne' }),
      },
    );
    expect(entries[cache.path]).toContain('name="Frucht"><sharedItems><s v="Bohne"/><s v="Bohne 2"/>');
  });

  test('notes keep their author, mentions their place, and headers their codes', async () => {
    const note =
      '<authors><author>Editor</author></authors><comment ref="A1"><text><r><rPr><b/></rPr><t>Editor:</t></r><r><t>\nCheck this</t></r></text></comment>';
    const thread =
      '<tc:threadedComment ref="A1"><tc:text>Ask @Editor now</tc:text><tc:mentions><tc:mention startIndex="4" length="7"/></tc:mentions></tc:threadedComment>';
    const links = [
      part('comments', 'xl/comments1.xml', 'comments', note),
      part('threadedComment', 'xl/threads.xml', 'tc:ThreadedComments', thread),
    ];
    const after =
      '<headerFooter><oddFooter>&amp;L&amp;12Seeds &amp;&amp; soil&amp;RPage &amp;P</oddFooter></headerFooter>';
    const { entries } = await translate(xlsx([{ name: 'Plan', rows: [[1]], after, links }]));
    expect(textIn(entries['xl/comments1.xml'])).toBe('EditorEditor:\nǂCheck ǂthis');
    expect(entries['xl/threads.xml']).toMatch(/ǂAsk @Editor ǂnow.*startIndex="5"/);
    expect(textIn(entries[SHEET])).toBe('1&L&12ǂSeeds && ǂsoil&RǂPage &P');
  });

  test('a sheet runs from the right in Hebrew, and from the left again out of it', async () => {
    const links = [part('styles', 'xl/styles.xml', 'styleSheet', '<alignment horizontal="left"/>')];
    const hebrew = await translate(xlsx([{ name: 'Plan', rows: [['Rain']] }], { links }), {
      targetLang: 'he',
      translate: () => 'גשם',
    });
    expect(hebrew.entries[SHEET]).toContain(
      '<sheetViews><sheetView rightToLeft="1" workbookViewId="0"/></sheetViews><sheetData>',
    );
    expect(hebrew.entries['xl/styles.xml']).toContain('horizontal="right"');
    const english = await translate(hebrew.bytes, { targetLang: 'en', translate: () => 'Rain' });
    expect(english.entries[SHEET]).toContain('<sheetView workbookViewId="0"/>');
  });
});

describe('ODS', () => {
  const source = odf(
    'spreadsheet',
    odfTable('Costs', [['Seeds', 'Done', 3, '=COUNTIF([.A1:.B1];"Done")+[$Plan.A1]+SUM([Costs.C1:Plan.C1])']]) +
      odfTable('Plan', [[1]]).replace(
        '<text:p>1<',
        '<office:annotation><text:p>Check this</text:p></office:annotation><text:p>1 kg<',
      ) +
      '<table:named-expressions><table:named-range table:name="First" table:cell-range-address="$Plan.$A$1"/></table:named-expressions>',
  );

  test('only free text is translated, and it stays text', async () => {
    const { sources, entries, said } = await translateZipped('plan.ods', source, {
      translate: byTable({ Seeds: '=Saat', 'Check this': 'Prüfen' }),
    });
    expect(sources).toEqual(['Seeds', 'Check this']);
    expect(entries['content.xml']).toContain('<table:table-cell office:value-type="string"><text:p>=Saat</text:p>');
    expect(textIn(entries['content.xml'])).toBe('=SaatDone3Prüfen1 kg');
    expect(said).toContain('Costs!B1: A formula');
  });

  test('sheets are renamed with their references', async () => {
    const { entries } = await translateZipped('plan.ods', source, { parts: { sheetNames: true } });
    expect(entries['content.xml']).toContain("[$'ǂPlan'.A1]+SUM(['ǂCosts'.C1:'ǂPlan'.C1])");
    expect(entries['content.xml']).toMatch(/table:name="ǂCosts".*table:name="ǂPlan".*address="\$'ǂPlan'\.\$A\$1"/);
  });
});
