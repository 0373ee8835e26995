// Legacy encodings as Java, gettext and XML readers know them. The library follows browsers, which read the names of
// some ISO encodings as those of larger Windows ones.
import iconv from 'iconv-lite';

const LATIN_1 = /^(iso[-_]?8859[-_]?1|latin-?1)$/i;
const HAS_CONTROLS = /^iso[-_]?8859/i;

const codecOf = (charset: string): string => (LATIN_1.test(charset) ? 'binary' : charset);

export const isKnownCharset = (name: string): boolean => iconv.encodingExists(name);

export const decodeLegacy = (bytes: Uint8Array, charset: string): string => iconv.decode(bytes, codecOf(charset));

export const encodeLegacy = (text: string, charset: string): Uint8Array =>
  iconv.encode(text, codecOf(charset), { invalidCharHandler: () => '?' }) ?? new Uint8Array();

export function canEncode(character: string, charset: string): boolean {
  if (/ascii/i.test(charset)) return character < '\x80';
  const bytes = encodeLegacy(character, charset);
  const isBorrowed = HAS_CONTROLS.test(charset) && character > '\x9f' && (bytes[0] ?? 0) < 0xa0;
  return !isBorrowed && decodeLegacy(bytes, charset) === character;
}

export const firstUnencodable = (text: string, charset: string): string | undefined =>
  new Set(text.match(/[^\0-\x7f]/gu)).values().find((character) => !canEncode(character, charset));
