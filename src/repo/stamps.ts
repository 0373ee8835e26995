// A stamp records what one translation was made from and by whom. With it, a key's state follows from the files
// alone, so it survives a git merge and a new server.
import crc32 from 'crc-32';
import { type Message, serializeMessage } from '../message/message.ts';

/** `imported`, `person`, `agent`, or `machine:` and the provider. */
export type Origin = string;

export interface Stamp {
  /** Checksums of the source text, the description and the translation. */
  source: string;
  description: string;
  text: string;
  origin: Origin;
}

const FOUR_DIGITS = 36 ** 4;
const STAMP_LINE = /(?<![^\n])([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t([^\t\n]*)\t([^\t\r\n]+)/g;

/** Only ever compared with the same key's earlier checksum, so 32 bits are plenty. */
export function checksum(message: Message | undefined): string {
  // For short texts, the call into `node:zlib` costs several times what the sum does.
  const sum = message ? crc32.str(serializeMessage(message).toWellFormed()) >>> 0 : 0;
  // `sum.toString(36)`, which V8 is slow at past 31 bits.
  const [high, low] = [Math.floor(sum / FOUR_DIGITS) | 0, (sum % FOUR_DIGITS) | 0];
  return high > 0 ? high.toString(36) + low.toString(36).padStart(4, '0') : low.toString(36);
}

export const stampLine = (id: string, { source, description, text, origin }: Stamp): string =>
  `${id}\t${source}\t${description}\t${text}\t${origin}`;

export const linesOf = (text: string): string[] => text.split(/\r?\n/).filter(Boolean);

export const joinLines = (lines: Iterable<string>): string => [...[...lines].sort(), ''].join('\n');

/** A merge can leave several stamps for one key; the one that matches the translation counts. */
export function parseStamps(text: string): Map<string, Stamp[]> {
  const stamps = new Map<string, Stamp[]>();
  for (let line = STAMP_LINE.exec(text); line; line = STAMP_LINE.exec(text)) {
    const [, id = '', source = '', description = '', translation = '', origin = ''] = line;
    const stamp = { source, description, text: translation, origin };
    if (!stamps.get(id)?.push(stamp)) stamps.set(id, [stamp]);
  }
  return stamps;
}
