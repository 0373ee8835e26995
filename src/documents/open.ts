import { Buffer } from 'node:buffer';
import { McpInputError, McpToolError } from '../errors.ts';
import type { Message } from '../message/message.ts';
import { type Built, type DocumentOptions, type OpenDocument, readsDifferently, type Workroom } from './document.ts';
import { formatsFor } from './index.ts';
import { tallyFor } from './tally.ts';

/** An output is read back only if it fits in memory beside its source. */
const VERIFIED_BYTES = 16 * 1024 * 1024;

function formatOf(bytes: Uint8Array, name: string): ReturnType<typeof formatsFor>[number] {
  const formats = formatsFor(name);
  return formats.find((format) => format.claims?.(bytes, name) ?? true) ?? (formats[0] as (typeof formats)[number]);
}

export async function openDocument(bytes: Uint8Array, options: DocumentOptions, room: Workroom): Promise<OpenDocument> {
  const { name } = options;
  if (bytes.length === 0) throw new McpInputError(`${name} is empty.`);
  const document = await formatOf(bytes, name).open(bytes, options, room);
  const { passages, remarks } = document;
  if (passages.length === 0)
    throw new McpInputError(`${name} has no text to translate.`, {
      hints: remarks.slice(0, 5).map(({ location, reason }) => `${location}: ${reason}`),
      details: { hasNoText: true },
    });
  passages.forEach(tallyFor(name));
  return document;
}

export async function buildDocument(
  bytes: Uint8Array,
  options: DocumentOptions,
  translations: readonly (Message | undefined)[],
  room: Workroom,
): Promise<Built> {
  const format = formatOf(bytes, options.name);
  if (format.build) return format.build(bytes, options, translations, room);
  const build = async (): Promise<Built> => {
    const document = await format.open(bytes, options, room);
    if (document.passages.length === translations.length) return document.build(translations);
    throw readsDifferently(options.name);
  };
  const built = await build();
  if (format.verifiesItself || bytes.length > VERIFIED_BYTES) return built;
  try {
    await format.open(Buffer.concat(built.chunks), options, room);
  } catch (error) {
    if (!(error instanceof McpToolError)) throw error;
    if (error.code !== 'TOO_LARGE')
      throw new McpToolError(`The output would not read back. ${error.message}`, { code: 'WRITE_UNVERIFIED' });
  }
  return built;
}
