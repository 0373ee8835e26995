// Turns a paragraph's pieces into one passage with as few marks as will do, and its translation into pieces again.
import { LIMITS } from '../../limits.ts';
import { type Mark, type Span, tooManyMarks } from '../inline.ts';
import type { Job, Place } from './job.ts';
import {
  addPiece,
  asThing,
  hasLetters,
  isThing,
  isWords,
  isWrapper,
  type Piece,
  plainText,
  type Style,
  type Thing,
  tidy,
  type Words,
  type Wrapper,
  writePieces,
} from './pieces.ts';

/** `within` are the wrappers that held it in the source. No others may: a link in a link is not a valid file. */
type Code<Out> =
  | { style: Style<Out> }
  | { thing: Thing<Out>; within: Wrapper<Out>[] }
  | { wrapper: Wrapper<Out>; style: Style<Out>; within: Wrapper<Out>[] };

const showsOnSpace = ({ traits }: Style<unknown>): boolean =>
  traits.some((trait) => /underline|strikethrough|highlight|link/.test(trait));

/** The plainest of the styles that words are in, and of those the most used. It needs no mark. */
function usualStyle<Out>(pieces: readonly Piece<Out>[]): Style<Out> | undefined {
  const weights = new Map<string, { style: Style<Out>; length: number }>();
  const all = pieces.filter(isWords);
  const lettered = all.filter(({ text }) => hasLetters(text));
  for (const { text, style } of lettered.length > 0 ? lettered : all) {
    const seen = weights.get(style.key) ?? { style, length: 0 };
    weights.set(style.key, { style: seen.style, length: seen.length + text.length });
  }
  const [usual] = [...weights.values()].sort(
    (a, b) => a.style.traits.length - b.style.traits.length || b.length - a.length,
  );
  const inner = pieces.find(isWrapper);
  return usual?.style ?? (inner && usualStyle(inner.pieces));
}

/** White space belongs to the paragraph, unless it is inside a styled phrase or its style can be seen on it. */
function freeSpaces<Out>(pieces: readonly Piece<Out>[], usual: Style<Out>): Piece<Out>[] {
  const joined: Piece<Out>[] = [];
  for (const [index, piece] of pieces.entries()) {
    const [before, after] = [pieces[index - 1], pieces[index + 1]];
    const isBetween = isWords(piece) && isWords(before) && isWords(after) && before.style.key === after.style.key;
    const isBlank = isBetween && !piece.text.trim() && !showsOnSpace(piece.style) && !showsOnSpace(before.style);
    addPiece(joined, isBlank ? { text: piece.text, style: before.style } : piece);
  }
  if (showsOnSpace(usual)) return joined;
  const result: Piece<Out>[] = [];
  for (const piece of joined) {
    if (!isWords(piece) || showsOnSpace(piece.style)) result.push(piece);
    else
      for (const [at, { text }] of trimmed(piece).entries())
        addPiece(result, { text, style: at === 1 ? piece.style : usual });
  }
  return result;
}

/** Leading white space, the rest, and trailing white space. */
function trimmed<Out>({ text, style }: Words<Out>): [Words<Out>, Words<Out>, Words<Out>] {
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const slice = (from: number, to?: number): Words<Out> => ({ text: text.slice(from, to), style });
  return [slice(0, start), slice(start, end), slice(end)];
}

/** Things that stand together are one, except those that are read as words. */
function joinThings<Out>(pieces: readonly Piece<Out>[]): Piece<Out>[] {
  const groups: Piece<Out>[][] = [];
  const joins = (piece: Piece<Out> | undefined): boolean => isThing(piece) && piece.role !== 'word';
  for (const piece of pieces) {
    const last = groups.at(-1);
    if (last && joins(piece) && joins(last[0])) last.push(piece);
    else groups.push([piece]);
  }
  return groups.flatMap((group) => (group.length > 1 && isThing(group[0]) ? asThing(group, group[0].note) : group));
}

function toSpans<Out>(
  pieces: readonly Piece<Out>[],
  usual: Style<Out>,
  within: Wrapper<Out>[],
  edges: Code<Out>[],
): Span<Code<Out>>[] {
  return joinThings(freeSpaces(pieces, usual)).map((piece): Span<Code<Out>> => {
    if (isThing(piece)) {
      const code = { thing: piece, within };
      if (piece.role === 'edge') edges.push(code);
      return { code, note: piece.note };
    }
    if (isWrapper(piece)) {
      const style = usualStyle(piece.pieces) ?? usual;
      const children = toSpans(piece.pieces, style, [...within, piece], edges);
      return { code: { wrapper: piece, style, within }, note: piece.note, children };
    }
    const { text, style } = piece;
    if (style.key === usual.key) return text;
    const note = style.traits.filter((trait) => !usual.traits.includes(trait)).join(', ') || 'formatting';
    return { code: { style }, note, children: [text] };
  });
}

/** Gathers what a translation says, in its order, into wrappers again. */
class Assembly<Out> {
  readonly pieces: Piece<Out>[] = [];
  readonly #open: { wrapper: Wrapper<Out>; pieces: Piece<Out>[] }[] = [];
  readonly #used = new Set<Wrapper<Out>>();
  readonly #edges: Iterator<Code<Out>, undefined>;

  constructor(edges: Code<Out>[]) {
    this.#edges = edges.values();
  }

  add(spans: readonly Span<Code<Out>>[], style: Style<Out>, wrappers: Wrapper<Out>[]): void {
    for (const span of spans) {
      if (typeof span === 'string') addPiece(this.#enter(wrappers), { text: span, style });
      else this.#addMark(span, wrappers);
    }
  }

  #addMark({ code: own, children = [] }: Mark<Code<Out>>, wrappers: Wrapper<Out>[]): void {
    const code = ('thing' in own && own.thing.role === 'edge' && this.#edges.next().value) || own;
    if (!('within' in code)) return this.add(children, code.style, wrappers);
    const allowed = wrappers.filter((wrapper) => code.within.includes(wrapper));
    if ('thing' in code) this.#enter(allowed).push(code.thing);
    else if (code.wrapper.ends) {
      this.#enter(allowed).push(code.wrapper.ends[0]);
      this.add(children, code.style, wrappers);
      this.#enter(allowed).push(code.wrapper.ends[1]);
    } else {
      this.add(children, code.style, [...allowed, code.wrapper]);
      if (!this.#used.has(code.wrapper)) this.#enter([...allowed, code.wrapper]);
    }
  }

  /** The list to add to, inside exactly these wrappers. */
  #enter(wrappers: Wrapper<Out>[]): Piece<Out>[] {
    const differs = this.#open.findIndex(({ wrapper }, depth) => wrapper !== wrappers[depth]);
    if (differs >= 0) this.#open.length = differs;
    for (const wrapper of wrappers.slice(this.#open.length)) {
      const isRepeat = this.#used.has(wrapper);
      const copy: Wrapper<Out> = { ...wrapper, pieces: [], wrap: (content) => wrapper.wrap(content, isRepeat) };
      (this.#open.at(-1) ?? this).pieces.push(copy);
      this.#open.push({ wrapper, pieces: copy.pieces });
      this.#used.add(wrapper);
    }
    return (this.#open.at(-1) ?? this).pieces;
  }
}

/** How many of the first pieces are no part of the sentence: blanks, silent things, and a number before a tab. */
function outsideCount<Out>(pieces: readonly Piece<Out>[]): number {
  const firstWord = pieces.findIndex((piece) => hasLetters(plainText([piece])));
  let count = pieces.slice(0, firstWord).findLastIndex((piece) => isThing(piece) && piece.role === 'tab') + 1;
  const isSilent = (piece: Piece<Out>): boolean =>
    isThing(piece) ? piece.role !== 'word' : !plainText([piece]).trim();
  while (count < firstWord && isSilent(pieces[count] as Piece<Out>)) count++;
  return count;
}

function translatePieces<Out>(job: Job, pieces: Piece<Out>[], place: Place): Piece<Out>[] | undefined {
  const core = [...pieces];
  const before = core.splice(0, outsideCount(core));
  const after = core.splice(core.length - outsideCount(core.toReversed()));
  const [first] = core;
  if (core.length === 1 && isWrapper(first)) {
    const inner = translatePieces(job, first.pieces, place);
    return inner && [...before, { ...first, pieces: inner }, ...after];
  }
  if (isWords(first)) {
    const [space] = trimmed(first);
    before.push(space);
    core[0] = { ...first, text: first.text.trimStart() };
  }
  const last = core.at(-1);
  if (isWords(last)) {
    after.unshift(trimmed(last)[2]);
    core[core.length - 1] = { ...last, text: last.text.trimEnd() };
  }
  const usual = usualStyle(core);
  const edges: Code<Out>[] = [];
  const spans = usual && job.translate(toSpans(core, usual, [], edges), place);
  if (!spans) return undefined;
  const assembly = new Assembly(edges);
  assembly.add(spans, usual, []);
  const result: Piece<Out>[] = [];
  for (const piece of [...before, ...assembly.pieces, ...after]) addPiece(result, piece);
  return result;
}

/** The paragraph's new content, or nothing if it stays as it is. */
export function translateParagraph<Out>(job: Job, pieces: readonly Piece<Out>[], place: Place): Out[] | undefined {
  const translated = hasLetters(plainText(pieces)) && translatePieces(job, tidy(pieces), place);
  return translated ? writePieces(translated) : undefined;
}

/** Words and codes by turns. `codes` has one group, around all of a code. */
export function splitCoded(text: string, codes: RegExp): string[] {
  if (text.length > LIMITS.messageCharacters) throw tooManyMarks();
  return text.split(codes);
}

/** For text with codes in it, such as `Chapter %1`. */
export function translateCoded(
  job: Job,
  text: string,
  codes: RegExp,
  place: Place,
  describe: (code: string) => Omit<Thing<string>, 'content'>,
): string | undefined {
  const style: Style<string> = { key: '', traits: [], write: (words) => [words] };
  const pieces = splitCoded(text, codes).map(
    (part, index): Piece<string> => (index % 2 ? { content: [part], ...describe(part) } : { text: part, style }),
  );
  return translateParagraph(job, pieces, place)?.join('');
}
