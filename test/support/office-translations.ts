import { translateDocument } from './documents.ts';
import { entriesOf } from './office-files.ts';

/** Translates the passages that `table` has, and leaves the others as they are. */
export const byTable = (table) => (source) => table[source] ?? source;

/** `translateDocument`, with the output's `entries` as text and the remarks as one string. */
export async function translateZipped(name, bytes, options = {}) {
  const result = await translateDocument(name, bytes, options);
  return {
    ...result,
    entries: entriesOf(result.bytes),
    said: result.remarks.map(({ location, reason }) => `${location}: ${reason}`).join('\n'),
  };
}

/** Spells every letter in Arabic. */
export const inArabicLetters = (source) =>
  source.replace(
    /<\/?[gx]\d+\/?>|[$%]?\{+[^{}]*\}+|%\S{1,5}|\w+:\/\/[^\s<]+|[\w.+-]+@[\w.-]+|(\p{L})/gu,
    (whole, letter) => (letter ? 'ابتثجحخدذرزسشصضطظعغفقكلمنه'[letter.toLowerCase().codePointAt(0) % 26] : whole),
  );
