import { DOCUMENT_FORMATS } from '../../src/documents/index.ts';

/** A marking translation: every word of a source, and none of its tokens, placeholders or addresses, gets "ǂ" before it. */
export const markWords = (source) =>
  source.replace(
    /<\/?[gx]\d+\/?>|[$%]?\{+[^{}]*\}+|%\S{1,5}|\w+:\/\/[^\s<]+|[\w.+-]+@[\w.-]+|(\p{L}[\p{L}\p{M}\d]*)/gu,
    (whole, word) => (word ? `ǂ${word}` : whole),
  );

/**
 * Translates a file. `translate` gets each passage's source and the passage, and returns its translation.
 * Gives the output's `bytes` and `text`, the `sources`, the `passages` and the `remarks`; throws what a caller would be told.
 */
export async function translateDocument(name, content, { targetLang = 'de', translate = markWords, parts = {} } = {}) {
  const format = DOCUMENT_FORMATS.find(({ extensions }) =>
    extensions.some((extension) => name.toLowerCase().endsWith(extension)),
  );
  const options = {
    name,
    sourceLang: undefined,
    targetLang,
    parts: { comments: true, notes: true, shapes: true, sheetNames: false, ...parts },
  };
  const { passages, remarks } = await format.open(new Uint8Array(Buffer.from(content)), options);
  const translations = passages.map((passage) => translate(passage.source, passage));
  const built = await (await format.open(new Uint8Array(Buffer.from(content)), options)).build(translations);
  const bytes = Buffer.concat(built.chunks);
  return {
    bytes,
    text: bytes.toString(),
    passages,
    sources: passages.map(({ source }) => source),
    remarks: [...remarks, ...built.remarks],
  };
}
