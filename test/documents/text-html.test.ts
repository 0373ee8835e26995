import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { makeEpub } from '../../bench/text-samples.ts';
import { translateDocument } from '../support/documents.ts';

const html = (source, options) => translateDocument('page.html', source, options);

describe('HTML', () => {
  test('a paragraph is one passage, and its markup moves with its words', async () => {
    const source =
      '<p>\n  <img src="can.png"> Use the <b>green</b>\n  <a href="/can?a=1&amp;b" title="Our can">can</a> &amp; <code>fill()</code>.<br>\n</p>';
    const answers = {
      'Our can': 'Notre "arrosoir"',
      'Use the <g1>green</g1> <g2>can</g2> & <x3/>.': "Utilisez <x3/> & l'<g2>arrosoir <g1>vert</g1></g2> < 5 l.",
    };
    const { text, sources } = await html(source, { targetLang: 'fr', translate: (each) => answers[each] });
    expect(sources).toEqual(Object.keys(answers));
    expect(text).toBe(
      `<p>\n  <img src="can.png"> Utilisez <code>fill()</code> &amp; l'<a href="/can?a=1&amp;b" title="Notre &quot;arrosoir&quot;">arrosoir <b>vert</b></a> &lt; 5 l.<br>\n</p>`,
    );
  });

  test('attributes for people are translated, and those for programs are not', async () => {
    const { sources, text } =
      await html(`<meta name="description" content="About seeds"><meta name="viewport" content="width=device-width">
<link rel="alternate stylesheet" title="Dark colours"><img alt=Tulip src=a.png><img alt="IMG_01.jpg">
<input type="submit" value="Send it"><input value="Typed text" placeholder='Your name' aria-label="Name field">
<select><option>Red<option value="b">Blue</select>`);
    expect(sources).toEqual(['About seeds', 'Tulip', 'Send it', 'Your name', 'Name field', 'Red', 'Blue']);
    expect(text).toContain('<img alt="ǂTulip" src=a.png>');
    expect(text).toContain('<option value="Red">ǂRed<option value="b">ǂBlue');
  });

  test('code and what is marked as not to be translated stay', async () => {
    const { sources, remarks } =
      await html(`<style>p::after { content: "Some words" }</style><script>if (a<b) say("<p>Some words</p>")</script>
<p>Ask <span translate="no" title="No words">Green Thumb</span> or <i class="a notranslate">Sprout It</i> now</p>
<div translate=no><p>Left alone<p translate="yes">But this</div><pre>some output</pre><!-- A comment -->`);
    expect(sources).toEqual(['Ask <x1/> or <x2/> now', 'But this']);
    expect(remarks).toEqual([{ location: 'line 3', reason: expect.stringContaining('Preformatted') }]);
  });

  test('a run that an editor split is one mark', async () => {
    const { sources, text } = await html('<p>Use the <b>gr</b><b>een</b> can</p>');
    expect(sources).toEqual(['Use the <g1>green</g1> can']);
    expect(text).toBe('<p>ǂUse ǂthe <b>ǂgreen</b> ǂcan</p>');
  });

  test('a sloppy page keeps every tag', async () => {
    const source = `<TABLE><tr><TD>One cell<td><font size=2>Two cells</table></span>Loose text<br><br>Next part<UL><li><a href=a>Home</a> | <a href=b>Shop</a></p >
<a href=c><h2>Card title</h2> Card text</a><p>Show <select><option value=1>ten</select> rows <svg><path d="M0"/></svg> here<?php if ($a > 1) { ?>Hello {{ user.name }}!`;
    const { sources, text } = await html(source);
    expect(text.replaceAll('ǂ', '')).toBe(source);
    expect(new Set(sources)).toEqual(
      new Set([
        'One cell',
        'Two cells',
        'Loose text',
        'Next part',
        'Home',
        'Shop',
        'Card title',
        'Card text',
        'ten',
        'Show <x1/> rows <x2/> here',
        'Hello <x1/>!',
      ]),
    );
  });

  test('language and direction are set, into and out of Arabic', async () => {
    const source =
      '<html lang="en"><meta charset="utf-8"><p lang="en-GB">Say <i lang="la">carpe diem</i></p><pre><code>f()</code></pre>';
    const arabic = await html(source, { targetLang: 'ar', translate: () => 'قل <g1>اغتنم يومك</g1>' });
    expect(arabic.text).toBe(
      '<html dir="rtl" lang="ar"><meta charset="utf-8"><p lang="ar">قل <i lang="la">اغتنم يومك</i></p><pre dir="ltr"><code>f()</code></pre>',
    );
    const back = await html('<html dir="rtl" lang="ar"><body dir=rtl>اتصل <span dir="ltr">+1 555</span>', {
      translate: () => 'Ruf <x1/> an',
    });
    expect(back.text).toBe('<html dir="ltr" lang="de"><body dir="ltr">Ruf <span dir="ltr">+1 555</span> an');
  });

  test('a telephone number keeps its order in Arabic', async () => {
    const { text } = await html('<p>Call 123-456-7890</p>', { targetLang: 'ar', translate: () => 'اتصل 123-456-7890' });
    expect(text).toContain('اتصل \u200e123-456-7890');
  });

  test('a fragment gets only what it needs to be read', async () => {
    expect((await html('<p>Hello there</p>')).text).toBe('<p>ǂHello ǂthere</p>');
    const { text } = await html('<p>Hello there</p>', { targetLang: 'he', translate: () => 'שלום' });
    expect(text).toBe('<p dir="rtl" lang="he">שלום</p>');
  });

  test('an encoding is kept while it can hold the text, and otherwise declared as UTF-8', async () => {
    const source = Buffer.from(
      '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1"><p>Café open',
      'latin1',
    );
    const german = await html(source, { translate: () => 'Café geöffnet' });
    expect(german.bytes.toString('latin1')).toMatch(/ISO-8859-1"><p>Café geöffnet$/);
    const russian = await html(source, { targetLang: 'ru', translate: () => 'Кафе открыто' });
    expect(russian.text).toMatch(/charset=UTF-8"><p>Кафе открыто$/);
    const undeclared = await html('<html><head><title>Open</title></head>', { translate: () => 'Geöffnet' });
    expect(undeclared.text).toBe('<html lang="de"><head><meta charset="utf-8"><title>Geöffnet</title></head>');
  });

  test('XHTML keeps its entities and empty elements', async () => {
    const source =
      '<!DOCTYPE html [<!ENTITY shop "Sprout">]><html xml:lang="en"><title/><p>Visit&nbsp;&shop; <a id="a"/>today</p></html>';
    const { sources, text } = await translateDocument('page.xhtml', source);
    expect(sources).toEqual(['Visit\xa0<x1/> <x2/>today']);
    expect(text).toContain('<html lang="de" xml:lang="de"><title/><p>ǂVisit&#160;&shop; <a id="a"/>ǂtoday</p>');
  });
});

describe('EPUB', () => {
  const encryption = (algorithm) => ({
    'META-INF/encryption.xml': `<encryption><EncryptedData><e:EncryptionMethod Algorithm="${algorithm}"/></EncryptedData></encryption>`,
  });
  const chapters = ['<p>First <em>page</em></p>', '<p>Second page</p>'];
  const entriesOf = ({ bytes }) =>
    Object.fromEntries(Object.entries(unzipSync(bytes)).map(([name, entry]) => [name, strFromU8(entry)]));

  test.each([2, 3])('version %i is translated with its contents and metadata', async (version) => {
    const book = await translateDocument('book.epub', makeEpub(chapters, version, { 'book/picture.png': 'pixels' }), {
      targetLang: 'ar',
    });
    const entries = entriesOf(book);
    expect(book.bytes.toString('latin1', 30, 58)).toBe('mimetypeapplication/epub+zip');
    expect(book.sources.indexOf('First <g1>page</g1>')).toBeLessThan(book.sources.indexOf('Second page'));
    expect(entries['book/picture.png']).toBe('pixels');
    expect(entries['book/text/part-2.xhtml']).toMatch(/<html [^>]*dir="rtl"[^]*ǂSecond ǂpage/);
    expect(entries['book/toc.ncx']).toContain('<text>ǂChapter 2</text>');
    const metadata = entries['book/content.opf'];
    for (const field of ['>ǂA ǂyear ', '&lt;i&gt;ǂsmall&lt;/i&gt;', '>ǂVillage ', '<dc:language>ar<'])
      expect(metadata).toContain(field);
    expect(metadata.includes('page-progression-direction="rtl"')).toBe(version === 3);
    expect(entries['book/nav.xhtml']?.includes('ǂChapter 1')).toBe(version === 3 || undefined);

    const back = entriesOf(await translateDocument('book.epub', book.bytes));
    expect(Object.values(back).join('')).not.toMatch(/rtl|lang="ar"/);
  });

  test('DRM is refused by name, and obfuscated fonts are not DRM', async () => {
    const locked = makeEpub(chapters, 3, encryption('http://www.w3.org/2001/04/xmlenc#aes128-cbc'));
    await expect(translateDocument('book.epub', locked)).rejects.toThrow(/DRM/);
    const { sources } = await translateDocument(
      'book.epub',
      makeEpub(chapters, 3, encryption('http://www.idpf.org/2008/embedding')),
    );
    expect(sources).toContain('Second page');
  });

  test('a damaged book is refused with the place', async () => {
    await expect(translateDocument('book.epub', makeEpub(['<p>Open']))).rejects.toThrow(
      /part-1\.xhtml:6: Not well-formed/,
    );
    await expect(translateDocument('book.epub', makeEpub(chapters).subarray(0, 900))).rejects.toThrow(/truncated/);
  });
});
