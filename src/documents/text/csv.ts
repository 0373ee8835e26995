import { FormatError } from '../../formats/format.ts';
import { tooLarge } from '../../limits.ts';
import { columnLetters } from '../columns.ts';
import type { DocumentOptions } from '../document.ts';
import type { Draft } from './draft.ts';
import { matchAt } from './lines.ts';
import { addHtmlValue, looksLikeHtml } from './markup/html.ts';
import { collapseSpace, type Range } from './pieces.ts';
import { ADDRESS_OR_VARIABLE, classify, isDataName, isProseName, judgeValue } from './prose.ts';
import type { TextReader } from './text-format.ts';

export interface Cell extends Range {
  value: string;
  isQuoted: boolean;
}

const SEPARATORS = [',', ';', '\t', '|'];
/** As in a spreadsheet. */
const MOST_COLUMNS = 16_384;
const ROWS_SAMPLED = 100;
const ROWS_BEFORE_TITLES = 10;
const FORMULA = /^\s*(?:=|[-+@]\s*[\w.$]+\s*[(!|])/;
/** A spreadsheet would run a cell that starts so. An apostrophe before it keeps it text. */
const FORMULA_START = /^\s*[-=+@＝＋－＠]/;

function quotedEnd(text: string, start: number): number {
  let quote = text.indexOf('"', start + 1);
  while (quote >= 0 && text[quote + 1] === '"') quote = text.indexOf('"', quote + 2);
  return quote + 1;
}

/** Without `onUnclosed`, a quote that is never closed is text, as it is in files that know no quoting. */
export function* rowsOf(
  text: string,
  separator: string,
  from = 0,
  onUnclosed?: (offset: number) => void,
): Generator<Cell[]> {
  const unquoted = new RegExp(`[^\\u{${separator.charCodeAt(0).toString(16)}}\\r\\n]*`, 'uy');
  let row: Cell[] = [];
  for (let at = from; at < text.length; ) {
    const raw = matchAt(unquoted, text, at)?.[0] ?? '';
    const start = at + (/^ *(?=")/.exec(raw)?.[0].length ?? 0);
    const end = text[start] === '"' ? quotedEnd(text, start) : 0;
    const rest = end > 0 ? (matchAt(unquoted, text, end)?.[0] ?? '') : '';
    if (end > 0 && !rest.trim()) {
      row.push({ start, end, value: text.slice(start + 1, end - 1).replaceAll('""', '"'), isQuoted: true });
      at = end + rest.length;
    } else {
      if (text[start] === '"' && (end === 0 || end > at + raw.length)) onUnclosed?.(start);
      row.push({ start: at, end: at + raw.length, value: raw, isQuoted: false });
      at += raw.length;
    }
    if (row.length > MOST_COLUMNS) throw tooLarge('A row', `${MOST_COLUMNS} cells`);
    const isRowEnd = text[at] !== separator || at + 1 === text.length;
    at += text.startsWith('\r\n', at) ? 2 : 1;
    if (!isRowEnd) continue;
    yield row;
    row = [];
  }
}

const isFilled = ({ value }: Cell): boolean => value.trim() !== '';

/** The one that gives the most rows the same number of cells, and leaves the fewest stray quotes and spaces. */
function chooseSeparator(text: string, isTsv: boolean): string {
  const fitOf = (separator: string): number => {
    const rows = rowsOf(text, separator)
      .filter((row) => row.some(isFilled))
      .take(ROWS_SAMPLED)
      .toArray();
    const byWidth = Map.groupBy(rows, (row) => row.length);
    const [width = 1, alike = []] =
      [...byWidth].sort(([a, first], [b, second]) => second.length - first.length || b - a)[0] ?? [];
    const widest = Math.max(...byWidth.keys());
    const table = width > 1 ? alike : (byWidth.get(widest) ?? []);
    // Commas are ordinary text in TSV, so only a table that has them throughout is taken for misnamed.
    if (isTsv && separator !== '\t' && (alike.length < rows.length || rows.length < 3)) return -1;
    if (widest < 2 || (width === 1 && rows.length > ROWS_BEFORE_TITLES)) return 0;
    const strays = table.filter((row) => row.some(({ value, isQuoted }) => !isQuoted && /^ |"|[;\t]/.test(value)));
    return table.length - strays.length / 2 + Math.min(widest, 100) / 1000;
  };
  const fits = SEPARATORS.map((separator) => fitOf(separator) + (isTsv && separator === '\t' ? 1 : 0));
  return SEPARATORS[fits.indexOf(Math.max(...fits))] ?? ',';
}

function writeCell(text: string, { isQuoted, value }: Cell, separator: string): string {
  // Many readers of TSV know no quotes, so none are brought in where a space will do.
  const isBare = separator === '\t' && !isQuoted;
  const lines = isBare ? collapseSpace(text) : text.replace(/\r\n?|\n/g, /\r\n?/.exec(value)?.[0] ?? '\n');
  const guarded = FORMULA_START.test(lines) ? `'${lines}` : lines;
  const needsQuotes = isBare
    ? /^ *"/.test(guarded)
    : isQuoted || /[",;\t\r\n]/.test(guarded) || guarded.includes(separator);
  return needsQuotes ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

/** The first row that is as full as the table, if it holds no numbers or addresses. */
function findTitles(rows: readonly Cell[][]): Cell[] | undefined {
  const fullest = Math.max(...rows.map((row) => row.filter(isFilled).length));
  const titles = rows.find((row) => row.filter(isFilled).length > fullest / 2);
  const isTitle = ({ value }: Cell): boolean =>
    value.length < 60 && !/^\s*[-+]?\d[\d.,:/ -]*(?<!^\d{4})$|[@/]\w+\.|[.!?]$/.test(value);
  return titles?.every(isTitle) ? titles : undefined;
}

function read(draft: Draft, { name }: DocumentOptions): void {
  const { text } = draft;
  const [hint = '', stated] = /^"?sep=(.)"?(?:\r\n?|\n)/i.exec(text) ?? [];
  const separator = stated ?? chooseSeparator(text, /\.tsv$/i.test(name));
  const refuse = (offset: number): void => {
    if (separator !== '\t') throw new FormatError('The quote that opens this cell is never closed.', offset);
  };
  const titles = findTitles(rowsOf(text, separator, hint.length).take(ROWS_BEFORE_TITLES).toArray());
  const titlesStart = titles?.[0]?.start ?? -1;
  const names = titles?.map(({ value }) => value.trim()) ?? [];
  const areKeys =
    names.every((title) => /^(?:[a-z]\w*|\w*_\w*|ID|)$/.test(title)) &&
    names.some((title) => isDataName(title) || isProseName(title) || /^name$|_/.test(title));
  if (areKeys) draft.remark(titlesStart, 'The column titles are names that a program reads, and are not translated.');

  const skipped = new Set<number>();
  let number = 0;
  for (const row of rowsOf(text, separator, hint.length, refuse)) {
    number++;
    const rowStart = row[0]?.start ?? 0;
    if (rowStart === titlesStart && areKeys) continue;
    row.forEach((cell, column) => {
      const { value } = cell;
      const title = rowStart > titlesStart ? (names[column] ?? '') : '';
      const kind = FORMULA.test(value) ? 'data' : looksLikeHtml(value) ? 'prose' : judgeValue(title, value);
      const location = `${columnLetters(column + 1)}${number}`;
      const write = (translation: string): string => writeCell(translation, cell, separator);
      if (kind === 'data' && title && !skipped.has(column) && !FORMULA.test(value) && classify(value) === 'prose') {
        skipped.add(column);
        draft.remark(cell.start, `The column "${title}" is taken to hold codes, and is not translated.`);
      }
      const isCode = rowStart === titlesStart ? isDataName(value) : /^\s*(?:[A-Z-]{1,4}|[a-z])\s*$/.test(value);
      if (kind === 'data' || (kind === 'word' && isCode)) return;
      if (looksLikeHtml(value)) addHtmlValue(draft, cell, value, write, location);
      else draft.addValue(cell, value.replace(/\r\n?/g, '\n'), write, { location, hidden: ADDRESS_OR_VARIABLE });
    });
  }
}

export const reader: TextReader = { read, megabytes: 8, mostLines: 500_000, seesLineEnds: true };
