import { expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';
import { findAll, readMarkdown, textOf } from '../support/text-judges.ts';

const markdown = (source, answers, targetLang = 'de') =>
  translateDocument('page.md', source, { targetLang, ...(answers && { translate: (each) => answers[each] ?? each }) });

test('a link keeps its address, which the translator never sees', async () => {
  const { sources, text } = await markdown(
    '[Guide](https://example.com/a_(b)?ref.id=7#care)\n\nSee https://example.com/x_y, or <a@example.com>.\n',
  );
  expect(sources).toEqual(['Guide', 'See <x1/>, or <x2/>.']);
  expect(text).toBe(
    '[ǂGuide](https://example.com/a_(b)?ref.id=7#care)\n\nǂSee https://example.com/x_y, ǂor <a@example.com>.\n',
  );
});

test('code is never offered or changed', async () => {
  const code = `\n\n\`\`\`sh\n${'echo Some words here\n\n'.repeat(300)}\`\`\`\n\n    indented words\n\n$$\nx = y\n$$\n\n{% highlight c %}\nint some words;\n{% endhighlight %}\n`;
  const { sources, text } = await markdown(`Run \`the script\` for $5 or $6:${code}`);
  expect(sources).toEqual(['Run <x1/> for $5 or $6:']);
  expect(text).toBe(`ǂRun \`the script\` ǂfor $5 ǂor $6:${code}`);
});

test('links within the page follow their headings', async () => {
  const source =
    '[Jump](#winter-care), <a href="#winter-care-1">again</a>, [fixed](#own) or [other](#soil-sand)\n\n## Winter care\n\n## Winter care\n\n## Pests {#own}\n\n## Soil & sand\n\n[top]: page.md#winter-care\n';
  const { text } = await markdown(source, {
    'Winter care': 'Pflege im Winter',
    Pests: 'Schädlinge',
    'Soil & sand': 'Erde',
  });
  expect(text).toBe(
    '[Jump](#pflege-im-winter), <a href="#pflege-im-winter-1">again</a>, [fixed](#own) or [other](#soil-sand)\n\n## Pflege im Winter\n\n## Pflege im Winter\n\n## Schädlinge {#own}\n\n## Erde<a id="soil-sand"></a>\n\n[top]: page.md#pflege-im-winter\n',
  );
});

test('reference links and images keep their labels', async () => {
  const { text } = await markdown(
    'Read [the guide], [Tips][] and [more][1] [sic] ![A rose]\n\n[the guide]: /g "Our guide"\n[tips]: /t\n[1]: /m\n[a rose]: r.png\n',
  );
  expect(text).toBe(
    'ǂRead [ǂthe ǂguide][the guide], [ǂTips][Tips] ǂand [ǂmore][1] [ǂsic] ![ǂA ǂrose][A rose]\n\n[the guide]: /g "ǂOur ǂguide"\n[tips]: /t\n[1]: /m\n[a rose]: r.png\n',
  );
});

test('wrapped lines are one passage, in any container', async () => {
  const { sources, text } = await markdown(
    '> 1. [x] Water the **young\n>    plants**[^a] daily,  \n>    then rest $a_b$.\n\n[^a]: Not at\n    noon.\n',
  );
  expect(sources).toEqual(['Water the <g1>young plants</g1><x2/> daily,<x3/>then rest <x4/>.', 'Not at noon.']);
  expect(text).toBe(
    '> 1. [x] ǂWater ǂthe **ǂyoung ǂplants**[^a] ǂdaily,  \n>    ǂthen ǂrest $a_b$.\n\n[^a]: ǂNot ǂat ǂnoon.\n',
  );
});

test('emphasis parses beside Japanese text and punctuation', async () => {
  const answers = { 'Press <g1>Save</g1> and <g2>wait</g2> now': '今<g1>「保存」</g1>を押して<g2>待つ</g2>こと' };
  const { text } = await markdown('Press **Save** and _wait_ now\n', answers, 'ja');
  expect(
    ['strong', 'emphasis', 'html'].map((name) => findAll(readMarkdown(text), name).map((mark) => textOf(mark))),
  ).toEqual([['「保存」'], ['待つ'], []]);
});

test('single tildes and unknown tags stay within their sentence', async () => {
  const { sources, text } = await markdown('Put H~2~O in a Vec<T>, ~not oil~, for ~5 days\n');
  expect(sources).toEqual(['Put H<x1/>O in a Vec<x2/>, <g3>not oil</g3>, for ~5 days']);
  expect(text).toBe('ǂPut ǂH~2~ǂO ǂin ǂa ǂVec<T>, ~ǂnot ǂoil~, ǂfor \\~5 ǂdays\n');
});

test('front matter has only its prose translated', async () => {
  const source =
    "---\n# A comment\ntitle: Winter care\nslug: winter care\nlang: en\ntags: [soil, Frost]\nhero:\n  tagline: 'Keep warm'\nmotto: We dig all year round\n---\n";
  const { text, remarks } = await markdown(source, { 'Winter care': 'Pflege: Winter', 'Keep warm': "Halt's warm" });
  expect(text).toBe(
    source
      .replace('Winter care', '"Pflege: Winter"')
      .replace('Keep warm', "Halt''s warm")
      .replace('lang: en', 'lang: de'),
  );
  expect(remarks).toEqual([{ location: 'line 9', reason: expect.stringContaining('"motto"') }]);
  expect((await markdown("+++\ntitle = 'Winter care'\nlayout = 'Wide page'\n+++\n")).text).toBe(
    `+++\ntitle = "ǂWinter ǂcare"\nlayout = 'Wide page'\n+++\n`,
  );
});

test('admonitions, shortcodes and definitions keep their syntax', async () => {
  const expected = `:::tip[ǂGood ǂidea]
ǂMulch ǂearly.
:::

::: warning ǂTake ǂcare
ǂThorns :warning: {{< icon name="rose" >}} ǂhere.
:::

> [!NOTE]
> ǂFrost ǂcomes.

!!! note "ǂBy ǂhand"

    ǂPull ǂweeds.

        some code

{% include "some file" %}
ǂLoam
: ǂGood ǂsoil, [ǂsee](/a){target=_blank}.
`;
  expect((await markdown(expected.replaceAll('ǂ', ''))).text).toBe(expected);
});

test('embedded HTML is read as HTML', async () => {
  const expected = `<details>
<summary>ǂMore <b>ǂtips</b></summary>

ǂPress <kbd>Enter</kbd> ǂor <abbr title="ǂThe ǂkey">ǂthis</abbr>.

</details>

> <p>
> <img alt="ǂA ǂrose"> ǂRed
> </p>

<div translate="no">

Left *alone*.

</div>

ǂThe ǂend. <!-- Some words -->
`;
  expect((await markdown(expected.replaceAll('ǂ', ''))).text).toBe(expected);
});

test('MDX has its children and prose attributes translated', async () => {
  const expected = `import { Tabs } from './tabs.js';
export const meta = {
  title: 'Left as it is',

  size: 2,
};

<Tabs group="Some group">
  <Tab
    label="ǂBy ǂhand"
    value="By hand"
    onClick={() => a > b && say('}')}>
      ǂDig {props.depth} ǂcm <Badge text="ǂNew ǂtip" /> <Em>ǂvery *ǂdeep*</Em>.

      \`\`\`js
      dig({ some: words });

      rest();
      \`\`\`

      - ǂThen ǂrest
  </Tab>
</Tabs>

{/* Some words */}

## ǂSoil {#soil}
`;
  for (const name of ['page.mdx', 'page.md']) {
    const { text, remarks } = await translateDocument(name, expected.replaceAll('ǂ', ''));
    expect(text).toBe(expected);
    expect(remarks).toEqual([{ location: 'line 1', reason: 'Text inside JavaScript is not translated.' }]);
  }
});
