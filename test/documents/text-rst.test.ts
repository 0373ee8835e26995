import { expect, test } from 'vitest';
import { translateDocument } from '../support/documents.ts';
import { MARKED_RST, RST_SOURCE, RST_TABLES } from '../support/rst-sample.ts';

const rst = (source, answers, targetLang = 'de') =>
  translateDocument('page.rst', source, { targetLang, ...(answers && { translate: (each) => answers[each] ?? each }) });

test('prose is translated, code is not, and a title that is linked to keeps its name', async () => {
  expect((await rst(RST_SOURCE)).text).toBe(
    MARKED_RST.replace('ǂWinter ǂcare\n', '.. _Winter care:\n\n$&').replace('=======', '========'),
  );
});

test('a title is underlined as wide as it is shown', async () => {
  const { text } = await rst('======\n Soil\n======\n\nWinter\n------\n', { Soil: '土について', Winter: '冬' }, 'ja');
  expect(text).toBe('============\n 土について\n============\n\n冬\n---\n');
});

test('markup is parted from letters that touch it, and a literal block stays one', async () => {
  const answers = { 'Press <g1>Save</g1> or <x2/>:': '今<g1>保存</g1>か<x2/>を押す：' };
  const { text } = await rst('Press **Save** or ``s``::\n\n  save\n', answers, 'ja');
  expect(text).toBe('今\\ **保存**\\ か\\ ``s``\\ を押す： ::\n\n  save\n');
});

test('links that others depend on keep working', async () => {
  const source =
    'See `one`__ and `two`__ in `the shop <https://example.com/s>`_.\n\n__ https://example.com/1\n__ https://example.com/2\n\n`the shop`_\n';
  const { text } = await rst(source, {
    'See <g1>one</g1> and <g2>two</g2> in <g3>the shop</g3>.': 'Im <g3>Laden</g3>: <g2>zwei</g2>, <g1>eins</g1>.',
    'the shop': 'der Laden',
  });
  expect(text).toBe(
    'Im `Laden <https://example.com/s>`__: `zwei`__, `eins`__.\n\n__ https://example.com/2\n__ https://example.com/1\n\n`der Laden <the shop_>`__\n\n.. _the shop: https://example.com/s\n',
  );
});

test('numbered footnotes that change places keep their notes', async () => {
  const { text } = await rst('Dig [#]_ or rest [#]_ now\n\n.. [#] Deep\n.. [#] Long\n', {
    'Dig <x1/> or rest <x2/> now': 'Ruhe <x2/> oder grabe <x1/> nun',
  });
  expect(text).toBe(
    'Ruhe [#footnote-2]_ oder grabe [#footnote-1]_ nun\n\n.. [#footnote-1] Deep\n.. [#footnote-2] Long\n',
  );
});

test("Sphinx's roles and directives keep their targets", async () => {
  const expected = `ǂRead :ref:\`ǂthe ǂguide <guide>\`, :doc:\`intro\`, :func:\`dig\` ǂand :term:\`ǂloam <loam>\`.

.. toctree::
   :caption: ǂAll ǂpages

   ǂFirst ǂsteps <intro>
   reference

.. versionadded:: 2.0 ǂThe ǂspade.

.. function:: dig(depth)

   :param depth: ǂHow ǂdeep.
   :type depth: int

.. glossary::

   loam
      ǂGood ǂsoil.

.. raw:: html

   <p>Some words</p>
`;
  const { text, remarks } = await rst(expected.replace('ǂloam <loam>', 'loam').replaceAll('ǂ', ''));
  expect(text).toBe(expected);
  expect(remarks.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('glossary'),
    expect.stringContaining('raw'),
  ]);
});

test('columns widen to hold their translations', async () => {
  const { text } = await rst(RST_TABLES, {
    'Beans and peas': '豆とえんどう',
    Water: 'Viel gießen',
    'Light blue': 'Hellblau',
    Rest: 'Ausruhen',
  });
  expect(text.split('\n\n').slice(0, 2)).toEqual([
    `+--------------+--------------------+
| Plant        | Care               |
+==============+=============+======+
| 豆とえんどう | Viel gießen | Weed |
|              +-------------+------+
|              | - Ausruhen         |
|              | - \`\`a | b\`\`        |
+--------------+--------------------+`,
    `=====  ========  ============
Inputs           Sum
---------------  ------------
One    Two       Both of them
=====  ========  ============
Red    Hellblau  Pink`,
  ]);
});
