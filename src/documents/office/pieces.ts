// A paragraph as every office format has it. `Out` is what the format writes: XML nodes, or pieces of RTF.

export interface Style<Out> {
  /** Equal for runs that look the same. */
  key: string;
  /** What makes it stand out: "bold", "underline". */
  traits: string[];
  write(text: string): Out[];
}

export interface Words<Out> {
  text: string;
  style: Style<Out>;
}

/** Something among the words. */
export interface Thing<Out> {
  content: Out[];
  note: string;
  /**
   * A `word` is read as part of the sentence, as a page number is. A `tab` parts a sentence from a number. An `edge`
   * is one end of a range, such as a bookmark, so edges must keep their order.
   */
  role?: 'word' | 'tab' | 'edge' | undefined;
  /** The range that this edge opens or closes. */
  opens?: string;
  closes?: string;
}

/** Markup that holds words, such as a link. */
export interface Wrapper<Out> {
  pieces: Piece<Out>[];
  note: string;
  /** A wrapper is repeated where something that it cannot hold has come between its words. */
  wrap(content: Out[], isRepeat: boolean): Out[];
  /** Set for a range, which only has two ends and so can hold anything. */
  ends?: [Thing<Out>, Thing<Out>];
}

export type Piece<Out> = Words<Out> | Thing<Out> | Wrapper<Out>;

export const isWords = <Out>(piece: Piece<Out> | undefined): piece is Words<Out> => !!piece && 'text' in piece;
export const isThing = <Out>(piece: Piece<Out> | undefined): piece is Thing<Out> => !!piece && 'content' in piece;
export const isWrapper = <Out>(piece: Piece<Out> | undefined): piece is Wrapper<Out> => !!piece && 'pieces' in piece;

export const plainText = <Out>(pieces: readonly Piece<Out>[]): string =>
  pieces.map((piece) => (isWords(piece) ? piece.text : isWrapper(piece) ? plainText(piece.pieces) : '')).join('');

export const hasLetters = (text: string): boolean => /\p{L}/u.test(text);

export const writePieces = <Out>(pieces: readonly Piece<Out>[]): Out[] =>
  pieces.flatMap((piece) => {
    if (isWords(piece)) return piece.style.write(piece.text);
    return isThing(piece) ? piece.content : piece.wrap(writePieces(piece.pieces), false);
  });

/** Adds a piece, or makes it one with the last if both are words that look the same. */
export function addPiece<Out>(pieces: Piece<Out>[], piece: Piece<Out>): void {
  const last = pieces.at(-1);
  if (isWords(piece) && isWords(last) && last.style.key === piece.style.key)
    pieces[pieces.length - 1] = { text: last.text + piece.text, style: last.style };
  else if (!isWords(piece) || piece.text) pieces.push(piece);
}

/** Several pieces as one thing, which a translation can only move. */
export function asThing<Out>(pieces: Piece<Out>[], note: string): Thing<Out> {
  const roles = new Set(pieces.map((piece) => (isThing(piece) ? piece.role : undefined)));
  const role = (['edge', 'tab', 'word'] as const).find((each) => roles.has(each));
  return { content: writePieces(pieces), note, role };
}

/** Ranges nest no deeper than this as marks; further ones stay as their two edges. */
const RANGE_DEPTH = 8;

/** Makes a wrapper of each range that starts and ends here, and a thing of each wrapper that has no text. */
export function tidy<Out>(pieces: readonly Piece<Out>[]): Piece<Out>[] {
  const result: Piece<Out>[] = [];
  const opened: { start: Thing<Out>; at: number }[] = [];
  const add = (piece: Piece<Out>): void => {
    if (!isWrapper(piece) || plainText(piece.pieces)) return addPiece(result, piece);
    const role = asThing(piece.pieces, piece.note).role;
    result.push({ content: writePieces([piece]), note: piece.note, role });
  };
  for (const piece of pieces) {
    const index = isThing(piece) && piece.closes ? opened.findIndex(({ start }) => start.opens === piece.closes) : -1;
    const [range] = index < 0 ? [] : opened.splice(index);
    if (range && isThing(piece)) {
      const { start, at } = range;
      const wrap = (content: Out[]): Out[] => [...start.content, ...content, ...piece.content];
      const inner = result.splice(at).slice(1);
      // An editor's note of where the cursor was is such a range, and can stand in the middle of a word.
      if (inner.length === 0 && isWords(result.at(-1)) && /\p{L}$/u.test(plainText(result.slice(-1)).slice(-2))) {
        const before = opened.at(-1)?.at ?? -1;
        result.splice(before + 1, 0, { content: wrap([]), note: start.note });
      } else add({ pieces: inner, note: start.note, wrap, ends: [start, piece] });
      continue;
    }
    if (isThing(piece) && piece.opens && opened.length < RANGE_DEPTH) opened.push({ start: piece, at: result.length });
    add(isWrapper(piece) ? { ...piece, pieces: tidy(piece.pieces) } : piece);
  }
  return result;
}
