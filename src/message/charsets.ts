import { Buffer } from 'node:buffer';
import iconv from 'iconv-lite';

export const isKnownCharset = (name: string): boolean => iconv.encodingExists(name);

export const decodeLegacy = (bytes: Uint8Array, charset: string): string =>
  iconv.decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), charset);

export const encodeLegacy = (text: string, charset: string): Uint8Array => iconv.encode(text, charset);

export const canEncode = (text: string, charset: string): boolean =>
  decodeLegacy(encodeLegacy(text, charset), charset) === text;

export const firstUnencodable = (text: string, charset: string): string | undefined =>
  canEncode(text, charset) ? undefined : Array.from(text).find((character) => !canEncode(character, charset));
