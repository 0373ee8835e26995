export interface Span {
  start: number;
  end: number;
}

export interface Splice extends Span {
  text: string;
}

export const replaceSpan = ({ start, end }: Span, text: string): Splice => ({ start, end, text });

export const insertAt = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });

export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = '';
  let done = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < done) throw new Error('Two edits overlap.');
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

export const lineEndOf = (text: string): string => (text[text.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n');

/** The indentation of the line that holds `offset`. */
export function indentAt(text: string, offset: number): string {
  const indent = /[ \t]*/y;
  indent.lastIndex = offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;
  return indent.exec(text)?.[0] ?? '';
}

export const unicodeEscape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
