import { describe, expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';

async function expectMarked(name, expected) {
  const result = await translateDocument(name, expected.replaceAll('ǂ', ''));
  expect(result.text).toBe(expected);
  return result;
}

describe('CSV and TSV', () => {
  test.each([',', ';', '\t', '|'])('with %j, only words are translated', async (separator) => {
    const rows = [
      ['ǂSpring ǂprices', '', '', '', '', ''],
      [],
      ['SKU', 'ǂProduct', 'ǂColour', 'ǂAdded', 'ǂPrice', 'ǂTotal'],
      ['Rose', '"ǂTall, ""ǂwild"" ǂrose\nǂin ǂa ǂpot"', 'ǂred', '3 Mar 2026', '"1,50 EUR"', '=SUM(E1:E3)'],
      ['AB-12', 'ǂSee https://example.com/a', 'XL', '2026-03-01T10:00Z', 'N/A', 'TRUE'],
    ];
    await expectMarked('prices.csv', rows.map((row) => `${row.join(separator)}\r\n`).join(''));
  });

  test('a stated separator holds, and so does one beside decimal commas', async () => {
    await expectMarked('a.csv', 'sep=;\nǂOne ǂrose;1,5,2\nǂTwo ǂroses;2,5,1\n');
    await expectMarked('a.csv', 'ǂOne ǂrose;1,5\nǂTwo ǂroses;2,5\n');
  });

  test('titles that a program reads stay, and are reported', async () => {
    const { remarks } = await expectMarked('a.csv', 'id,product_name\nrose,ǂWild ǂrose\n');
    expect(remarks).toEqual([{ location: 'line 1', reason: expect.stringContaining('titles') }]);
  });

  test('one title of the other kind does not change what the titles are', async () => {
    await expectMarked('a.csv', 'sku,name,price,Remarks\nA-1,ǂWild ǂrose,4,ǂSold ǂout\n');
    await expectMarked('a.csv', 'ID,ǂName,ǂPrice,ǂnotes\n1,ǂWild ǂrose,4,ǂSold ǂout\n');
  });

  test('a translation never becomes a formula or a second cell', async () => {
    const answers = { 'One rose': '=Eine Rose', 'Two roses': 'Zwei, "rote"' };
    const { text } = await translateDocument('a.csv', '1,One rose\n2,Two roses\n', {
      translate: (source) => answers[source],
    });
    expect(text).toBe(`1,'=Eine Rose\n2,"Zwei, ""rote"""\n`);
  });

  test('titles in capitals are titles, and a file may be misnamed', async () => {
    await expectMarked('a.tsv', 'ID;ǂNAME\n1;ǂRose\n2;ǂTulip\n');
  });

  test('a TSV file may have quotes that are only text', async () => {
    await expectMarked('a.tsv', '1\tǂA 5" ǂpot, ǂred\n2\tǂSay "ǂhello"\n');
  });
});

describe('JSON', () => {
  test('prose is translated; keys, ids, addresses and enums are not', async () => {
    const { remarks } = await expectMarked(
      'data.json',
      `{
  // Some words
  "Some plants": ["ǂWild ǂrose", "ǂTulip", 1.50, null],
  "id": "Rose", "status": "Active", "sort": "newest", "icon": "fa fa-leaf", "image": "img/rose.png",
  "link": "https://example.com/a", "added": "Mar 3, 2026", "colour": "#ff00aa", "handler": "onSave",
  "query": "SELECT name FROM plants", "build": "tsc -p . && vite build",
  "label": "ǂsave", "invalidEmail": "ǂThat ǂaddress ǂis ǂwrong.",
  "greeting": " ǂHello {name}, \\"%s\\"\\n",
  "body": "<p class=\\"a\\">ǂSome <b>ǂbold</b> ǂtext</p>",
}`,
    );
    expect(remarks).toEqual([{ location: 'line 4', reason: expect.stringContaining('Active, newest') }]);
  });

  test('the language is set, and a file of escapes stays one', async () => {
    const { text } = await translateDocument('data.json', '{"lang":"en","dir":"ltr","text":"Caf\\u00e9 open"}', {
      targetLang: 'he',
      translate: () => 'פת',
    });
    expect(text).toBe('{"lang":"he","dir":"rtl","text":"\\u05e4\\u05ea"}');
  });
});

describe('XML', () => {
  test('values, mixed content, CDATA and attributes', async () => {
    const { sources } = await expectMarked(
      'data.xml',
      `<?xml version="1.0"?>
<!DOCTYPE shop [<!ENTITY name "Sprout">]>
<shop>
  <!-- Some words -->
  <item id="Rose" label="ǂWild ǂrose" type="plant">
    <sku>Rose</sku><price>1.50 EUR</price><link>https://example.com/a</link>
    <name>
      ǂRose &amp; ǂthorn
    </name>
    <para>ǂBuy <emphasis>ǂtwo</emphasis><footnote><para>ǂOr ǂthree</para></footnote> ǂat &name;, ǂor <command>order now</command>.</para>
    <story><![CDATA[<p>ǂA <i>ǂlong</i> ǂtale</p>]]></story>
    <teaser>&lt;b&gt;ǂNew&lt;/b&gt; ǂtoday</teaser>
    <brand translate="no">Green Thumb</brand>
  </item>
</shop>
`,
    );
    expect(sources).toContain('Buy <g1>two</g1><x2/> at <x3/>, or <x4/>.');
  });

  test('the language and the encoding follow the text, and other languages stay', async () => {
    const source =
      '<?xml version="1.0" encoding="ISO-8859-1"?><a xml:lang="en"><b>Café open</b><b xml:lang="fr">Café ouvert</b></a>';
    const { text, remarks } = await translateDocument('data.xml', Buffer.from(source, 'latin1'), {
      targetLang: 'ru',
      translate: () => 'Кафе открыто',
    });
    expect(text).toBe(
      '<?xml version="1.0" encoding="UTF-8"?><a xml:lang="ru"><b>Кафе открыто</b><b xml:lang="fr">Café ouvert</b></a>',
    );
    expect(remarks).toEqual([{ location: 'line 1', reason: expect.stringContaining('"fr"') }]);
  });
});
