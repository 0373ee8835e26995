// What the formats that are one text share: size, encoding and line ends.
import { Buffer } from 'node:buffer';
import { McpInputError } from '../../errors.ts';
import { FormatError } from '../../formats/format.ts';
import { applySplices, type Splice } from '../../formats/shared/splices.ts';
import { encodeFile, lineFinder, type TextFile } from '../../formats/shared/text-file.ts';
import { megabytes, tooLarge } from '../../limits.ts';
import { canEncode, decodeLegacy, encodeLegacy, isKnownCharset } from '../../message/charsets.ts';
import { located, toTextFile } from '../../repo/files.ts';
import type { DocumentOptions, OpenDocument } from '../document.ts';
import { Draft } from './draft.ts';
import type { Range } from './pieces.ts';

export interface TextReader {
  read(draft: Draft, options: DocumentOptions): void;
  /** What fits a Worker's memory. */
  megabytes: number;
  /** Where the file names its encoding. */
  charsetAt?(text: string): Range | undefined;
  /** Names UTF-8 in a file that names no encoding, where readers would take it for another. */
  declareUtf8?(text: string): string;
  /** The reader sees line ends as they are. Others see `\n`, and what they write gets the file's own. */
  seesLineEnds?: true;
}

const HEAD_BYTES = 8192;
// oxlint-disable-next-line no-control-regex
const BINARY_START = /^(?:PK\x03\x04|%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|\xd0\xcf\x11\xe0|\x1f\x8b)/;

const binary = (name: string): McpInputError =>
  new McpInputError(`${name} is a binary file, not text.`, { hints: ['Give it the extension of its real format.'] });

function decode(bytes: Uint8Array, name: string, reader: TextReader): TextFile & { charset?: string } {
  const head = Buffer.from(bytes.subarray(0, HEAD_BYTES)).toString('latin1');
  if (BINARY_START.test(head) || head.includes('\0\0\0\0')) throw binary(name);
  const range = head.startsWith('\xef\xbb\xbf') ? undefined : reader.charsetAt?.(head);
  const declared = range && head.slice(range.start, range.end);
  if (!declared || /^utf-?(8|16)/i.test(declared)) return toTextFile(name, bytes);
  // Browsers read both of these as Windows does.
  const charset = /^(iso-?8859-1|latin-?1)$/i.test(declared) ? 'windows-1252' : declared;
  if (!isKnownCharset(charset))
    throw new McpInputError(`${name} declares the unknown encoding "${declared}".`, {
      hints: ['Save and declare it as UTF-8.'],
    });
  const text = decodeLegacy(bytes, charset);
  const offset = text.indexOf('\ufffd');
  return located(name, text, () => {
    if (offset >= 0) throw new FormatError(`This is not valid ${declared}; save and declare it as UTF-8.`, offset);
    return { text, encoding: 'utf-8', hasBom: false, charset };
  });
}

function encode(file: TextFile & { charset?: string }, text: string, reader: TextReader): Uint8Array {
  const { charset } = file;
  // Windows' additions to Latin-1 are control codes to an XML parser.
  const isSafe = charset !== 'windows-1252' || !/[^\0-\xff]/.test(text) || /[^\0-\xff]/.test(file.text);
  if (charset && isSafe && canEncode(text, charset)) return encodeLegacy(text, charset);
  const range = reader.charsetAt?.(text.slice(0, HEAD_BYTES));
  if (range && charset) return encodeFile({ ...file, text: applySplices(text, [{ ...range, text: 'UTF-8' }]) });
  const isUnmarked = !range && !file.hasBom && file.encoding === 'utf-8' && /[^\0-\x7f]/.test(text);
  return encodeFile({ ...file, text: (isUnmarked && reader.declareUtf8?.(text)) || text });
}

/** Moves splices of the text with `\n` line ends, which are in order, onto the original. */
function withLineEnds(original: string, splices: readonly Splice[]): Splice[] {
  const lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? '\n';
  let shift = 0;
  let next = original.indexOf('\r\n');
  const move = (offset: number): number => {
    for (; next >= 0 && next < offset + shift; next = original.indexOf('\r\n', next + 2)) shift++;
    return offset + shift;
  };
  return splices.map(({ start, end, text }) => ({
    start: move(start),
    end: move(end),
    text: text.replace(/\r\n?|\n/g, lineEnd),
  }));
}

export function openText(bytes: Uint8Array, options: DocumentOptions, reader: TextReader): OpenDocument {
  const { name } = options;
  const limit = reader.megabytes * 1024 * 1024;
  if (bytes.length > limit) throw tooLarge(name, `${megabytes(limit)} for this format`, 'Split it into several files.');
  const file = decode(bytes, name, reader);
  if (file.text.includes('\0')) throw binary(name);
  if (!/\S/.test(file.text)) throw new McpInputError(`${name} is empty.`);
  const isNormalized = !reader.seesLineEnds && file.text.includes('\r');
  const text = isNormalized ? file.text.replace(/\r\n?/g, '\n') : file.text;
  const lineOf = lineFinder(text);
  const draft = new Draft(text, (offset) => `line ${lineOf(offset)}`);
  located(name, text, () => reader.read(draft, options));
  const { passages, remarks } = draft.findings;
  return {
    passages,
    remarks,
    build(translations) {
      const splices = draft.splices(translations);
      if (splices.length === 0) return { chunks: [bytes], remarks: [] };
      const output = applySplices(file.text, isNormalized ? withLineEnds(file.text, splices) : splices);
      return { chunks: [encode(file, output, reader)], remarks: [] };
    },
  };
}
