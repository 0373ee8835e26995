import type { Term } from '../checks/glossary.ts';
import { McpInputError } from '../errors.ts';
import { LIMITS, tooLarge } from '../limits.ts';
import { knownTag, tagOfName } from '../message/languages.ts';
import { isFilled, openTable, ROWS_BEFORE_TITLES } from './csv.ts';
import { chooseLanguages, type GlossaryContent, type GlossaryLanguages } from './glossary-languages.ts';

type Field = 'source' | 'target' | 'kind' | 'note';
type Columns = Partial<Record<Field, number | undefined>>;

const TITLES: Record<Field, RegExp> = {
  source: /^(source( ?(term|text))?|src|term|original)( ?\(.*\))?$/,
  target: /^(target( ?(term|text))?|tgt|translation|translated( term)?)( ?\(.*\))?$/,
  kind: /^(kind|type|status|rule|usage)$/,
  note: /^(notes?|comments?|description|definition|context)$/,
};
const MOST_ROWS = LIMITS.glossaryTerms + ROWS_BEFORE_TITLES;
/** No more of a row is kept. */
const COLUMNS_READ = 200;
const KINDS: Record<Term['kind'], RegExp> = {
  required: /^(required|preferred|approved|admitted|mandatory)?$/,
  forbidden: /^(forbidden|deprecated|banned|prohibited|rejected|do not use)$/,
  'do-not-translate': /^(do ?not ?translate|don['’]t translate|dnt|untranslatable|non ?translatable|keep)$/,
};
/** A spreadsheet would run a cell that starts so. An apostrophe before it keeps it text, and is not part of it. */
const FORMULA = /^'*[=+\-@\t\r]/;

const plain = (cell = ''): string =>
  cell
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ');
const kindOf = (cell: string | undefined): Term['kind'] | undefined =>
  (Object.keys(KINDS) as Term['kind'][]).find((kind) => KINDS[kind].test(plain(cell)));

const languageIn = (title: string): string | undefined =>
  [title, /\(([^()]+)\)$/.exec(title.trim())?.[1] ?? '']
    // "id" is Indonesian's tag, and far more often a row number.
    .map((text) => (plain(text) === 'id' ? undefined : (knownTag(text) ?? tagOfName(text))))
    .find(Boolean);

/** What a row says of the columns, if it is the row of their titles. */
function readTitles(
  row: readonly string[],
  wanted: GlossaryLanguages,
): { columns: Columns; targetLang?: string | undefined } | undefined {
  const at = (field: Field): number | undefined =>
    [row.findIndex((cell) => TITLES[field].test(plain(cell)))].find((index) => index >= 0);
  const columns = { source: at('source'), target: at('target'), kind: at('kind'), note: at('note') };
  if (
    columns.source !== undefined &&
    (columns.target ?? columns.kind ?? (row.length === 1 ? 0 : undefined)) !== undefined
  )
    return { columns, targetLang: languageIn(row[columns.target ?? -1] ?? '') };
  const languages = row.map(languageIn);
  const found = [...new Set(languages.filter((lang) => lang !== undefined))];
  const hasSource = found.some((lang) => lang.split('-')[0] === wanted.sourceLang.split('-')[0]);
  if (!hasSource || (found.length < 2 && columns.kind === undefined)) return undefined;
  const [source, targetLang] = chooseLanguages(found, wanted);
  return {
    columns: {
      ...columns,
      source: languages.indexOf(source),
      target: targetLang ? languages.indexOf(targetLang) : undefined,
    },
    targetLang,
  };
}

export function readCsv(text: string, wanted: GlossaryLanguages, name: string): GlossaryContent {
  const unguarded = (cell: string): string => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
  const rows = openTable(text, name)
    .rows()
    .flatMap((row, index) =>
      row.some(isFilled)
        ? [
            {
              number: index + 1,
              cells: row.slice(0, COLUMNS_READ).map(({ value }) => unguarded(value).replace(/\r\n?/g, '\n').trim()),
            },
          ]
        : [],
    )
    .take(MOST_ROWS + 1)
    .toArray();
  if (rows.length > MOST_ROWS) throw tooLarge('This file', `${LIMITS.glossaryTerms} terms`);
  const start = rows.slice(0, ROWS_BEFORE_TITLES).findIndex(({ cells }) => readTitles(cells, wanted));
  const titles = readTitles(rows[start]?.cells ?? [], wanted);
  const table = rows.slice(start + 1);
  if (
    !titles &&
    !table.every(({ cells }) => !cells.slice(2).some(Boolean) || (kindOf(cells[2]) && !cells.slice(4).some(Boolean)))
  )
    throw new McpInputError('The columns have no titles that say which is which.', {
      hints: ['Start with a row of source, target, kind, note; or name the languages, as in en, de.'],
    });
  const {
    source = 0,
    target = -1,
    kind = -1,
    note = -1,
  } = titles?.columns ?? { source: 0, target: 1, kind: 2, note: 3 };
  // A column called "type" or "status" may be about something else, such as the part of speech.
  const statesKinds =
    plain(rows[start]?.cells[kind]) === 'kind' || table.some(({ cells }) => cells[kind] && kindOf(cells[kind]));

  const content: GlossaryContent = { entries: [], targetLang: titles?.targetLang, skipped: [] };
  for (const { number, cells } of table) {
    const entry = {
      source: cells[source],
      target: cells[target],
      kind: statesKinds ? kindOf(cells[kind]) : 'required',
      note: cells[note],
    };
    if (!entry.kind)
      throw new McpInputError(`Row ${number}: "${cells[kind]}" is not a kind of term.`, {
        hints: [`Kinds: ${Object.keys(KINDS).join(', ')}.`],
      });
    const lacking =
      !entry.source && entry.kind !== 'forbidden'
        ? 'source'
        : !entry.target && entry.kind !== 'do-not-translate' && 'translation';
    if (lacking) content.skipped.push(`Row ${number} has no ${lacking}.`);
    else content.entries.push(entry);
  }
  return content;
}

function writeCell(text: string): string {
  const guarded = FORMULA.test(text) ? `'${text}` : text;
  return guarded !== text || /[",\r\n]|^ | $/.test(text) ? `"${guarded.replaceAll('"', '""')}"` : text;
}

/** With the byte order mark by which Excel knows UTF-8. */
export function writeCsv({ sourceLang, targetLang }: GlossaryLanguages, terms: readonly Term[]): string {
  const titles = [`source (${sourceLang})`, targetLang ? `target (${targetLang})` : 'target', 'kind', 'note'];
  const rows = terms.map(({ source, target, kind, note = '' }) => [source, target, kind, note]);
  return `\ufeff${[titles, ...rows].map((row) => `${row.map(writeCell).join()}\r\n`).join('')}`;
}
