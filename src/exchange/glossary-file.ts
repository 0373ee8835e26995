import type { Term } from '../checks/glossary.ts';
import { McpInputError } from '../errors.ts';
import { located, toTextFile } from '../repo/files.ts';
import { readCsv, writeCsv } from './glossary-csv.ts';
import type { GlossaryContent, GlossaryLanguages } from './glossary-languages.ts';
import { readTbx, writeTbx } from './glossary-tbx.ts';

export const GLOSSARY_FORMATS = ['csv', 'tbx'] as const;
export type GlossaryFormat = (typeof GLOSSARY_FORMATS)[number];

export function readGlossaryFile(name: string, bytes: Uint8Array, wanted: GlossaryLanguages): GlossaryContent {
  const read = /\.(tbx|xml)$/i.test(name) ? readTbx : /\.(csv|tsv|txt)$/i.test(name) && readCsv;
  if (!read)
    throw new McpInputError(`${name} is not a .csv, .tsv or .tbx file.`, {
      hints: ['Save a spreadsheet as "CSV UTF-8".'],
    });
  const { text } = toTextFile(name, bytes);
  const content = located(name, text, () => read(text, wanted, name));
  if (content.entries.length > 0) return content;
  throw new McpInputError(`${name} has no usable term. ${content.skipped[0] ?? ''}`.trim(), {
    hints: ['A row has a source and its translation, or the kind do-not-translate.'],
  });
}

export const writeGlossaryFile = (
  format: GlossaryFormat,
  languages: GlossaryLanguages,
  terms: readonly Term[],
): string => (format === 'csv' ? writeCsv : writeTbx)(languages, terms);
