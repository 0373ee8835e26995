import { type Forms, formEntries, type Message, type Rules } from './message.ts';

export interface Placeholder {
  type: 'placeholder';
  /** Which argument it shows: a name, or a position for printf. */
  name: string;
  /** How the argument is read or formatted. A translation must keep it. */
  format: string;
  spelling: string;
  isNumber?: boolean;
  /** It is part of the spelling of the tag before it. */
  inTag?: true;
  /** It shows another message, so it needs no argument from the app. */
  isReference?: true;
  /** The runtime throws if a text leaves it out, even in a form that serves one number. */
  isRequired?: true;
}

export interface Tag {
  type: 'open' | 'close' | 'standalone';
  name: string;
  spelling: string;
}

export interface Selector {
  type: 'plural' | 'select';
  name: string;
  /** A plural's cases are CLDR categories, and exact numbers such as `=0`. */
  cases: Map<string, Pattern>;
  /** The cases are chosen by rank. */
  ordinal?: true;
  /** ICU's `offset:`, taken from the number before a category is chosen. */
  offset?: number;
  /** The case that serves when none matches, if that is not `other`. */
  fallback?: string;
  /** It chooses by something that the language or the platform knows, not by an argument from the app. */
  isLocal?: true;
}

export type Inline = string | Placeholder | Tag;
export type Pattern = (Inline | Selector)[];

export class MessageSyntaxError extends Error {}

/** How one runtime reads a message: its placeholders, and what it does with plural forms. */
export interface Syntax {
  id: string;
  /** Throws `MessageSyntaxError` where the runtime or its build would reject the text. */
  parse(text: string): Pattern;
  /** The reverse of `parse`, for a syntax with selectors or escapes. Without it, `printInline` does. */
  print?(pattern: Pattern): string;
  /** What the runtime would get wrong in a text that parses, given the source's placeholders. */
  misuse?(text: string, sourcePlaceholders: readonly Placeholder[]): string | undefined;
  /** Reads a source text that `parse` rejects, so that its placeholders are still protected. */
  parseLeniently?(text: string): Pattern;
  /** Plural forms that were sent as one text in this syntax, as forms. */
  toForms?(text: string, rules: Rules): Message;
  /** The reverse, for a syntax that writes plurals inside a text. */
  fromForms?(forms: Forms, countName: string): string;
  /** Categories that the runtime picks for exactly 0, 1 or 2 in any language, if the message has them. */
  exactCategories: readonly string[];
  /** Whether a missing plural form is served by `other`, and not by the fallback language. */
  fallsBackToOther: boolean;
  /** Whether a translation may have plural forms where the source, which shows a count, has none. */
  mayAddForms: boolean;
  /** The build fails unless a translation starts and ends with a line break just as its source does. */
  keepsOuterNewlines?: true;
  /** The characters that mark a menu's shortcut letter. */
  accelerators?: string;
  /** The runtime collapses white space, so a text's line breaks and outer spaces mean nothing. */
  trimsSpace?: true;
  /** The file doubles an apostrophe that a message has once. */
  doublesApostrophes?: boolean;
  /** False where a select may do without an `other` case. */
  needsOtherCase?: false;
}

export const DEFAULT_COUNT_NAME = 'count';

export const isSelector = (part: Inline | Selector): part is Selector => typeof part !== 'string' && 'cases' in part;
export const isPlaceholder = (part: Inline | Selector): part is Placeholder =>
  typeof part !== 'string' && part.type === 'placeholder';
export const isTag = (part: Inline | Selector): part is Tag =>
  typeof part !== 'string' && !isSelector(part) && part.type !== 'placeholder';

export const printInline = (part: Inline): string =>
  typeof part === 'string' ? part : 'inTag' in part ? '' : part.spelling;

export const printPattern = (pattern: Pattern, syntax: Syntax): string =>
  syntax.print?.(pattern) ?? (pattern as Inline[]).map(printInline).join('');

/** Plural forms become one selector, so that checks treat them like a plural written inside a text. */
export function toPattern(message: Message, rules: Rules, parse: (text: string) => Pattern): Pattern {
  if (typeof message === 'string') return parse(message);
  const cases = new Map(formEntries(message).map(([category, text]) => [category as string, parse(text)]));
  return [{ type: 'plural', name: rules.countName ?? DEFAULT_COUNT_NAME, cases }];
}

/** Every part, those inside selectors included. */
export function allParts(pattern: Pattern): Pattern {
  if (!pattern.some(isSelector)) return pattern;
  return pattern.flatMap((part) => (isSelector(part) ? [part, ...[...part.cases.values()].flatMap(allParts)] : [part]));
}

/** The text as it reads for one choice of cases; a selector with no such case takes `other`. */
export function resolve(pattern: Pattern, choose: (selector: Selector) => string | undefined): Inline[] {
  if (!pattern.some(isSelector)) return pattern as Inline[];
  return pattern.flatMap((part) => {
    if (!isSelector(part)) return [part];
    const { cases } = part;
    return resolve(
      cases.get(choose(part) ?? '') ?? cases.get(part.fallback ?? 'other') ?? [...cases.values()].at(-1) ?? [],
      choose,
    );
  });
}

/** Splits a text at the matches of a global expression; `toPart` returns nothing for a match that is plain text. */
export function splitAt<Part>(
  text: string,
  expression: RegExp,
  toPart: (match: RegExpExecArray) => Part | undefined,
): (string | Part)[] {
  const parts: (string | Part)[] = [];
  let done = 0;
  for (const match of text.matchAll(expression)) {
    const part = toPart(match);
    if (part === undefined) continue;
    if (match.index > done) parts.push(text.slice(done, match.index));
    parts.push(part);
    done = match.index + match[0].length;
  }
  if (done < text.length) parts.push(text.slice(done));
  return parts;
}
