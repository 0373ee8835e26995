import { escapeRegExp } from '../formats/shared/splices.ts';
import type { Message } from '../message/message.ts';
import { allParts, type Pattern } from '../message/pattern.ts';
import type { SourceMessage } from '../message/source-message.ts';
import type { CheckSettings, Problem } from './check.ts';
import { checkTranslation, isError } from './index.ts';

export const TERM_KINDS = ['required', 'forbidden', 'do-not-translate'] as const;

export interface Term {
  /** Empty for a word that is forbidden whatever the source says. */
  source: string;
  /** Empty for a term that stays as it is. */
  target: string;
  kind: (typeof TERM_KINDS)[number];
  note?: string | undefined;
}

export interface Occurrence {
  term: Term;
  start: number;
  end: number;
}

/** Scripts that write no spaces, or that join particles to a word, give no boundary to look for. */
const SPACED = '[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]';
const isSpaced = new RegExp(SPACED, 'u');

function wordExpression(word: string, ending: string, flags: string): RegExp {
  const before = isSpaced.test(word.at(0) ?? '') ? `(?<!${SPACED})` : '';
  const after = isSpaced.test(word.at(-1) ?? '') ? `${ending}(?!${SPACED})` : '';
  return new RegExp(before + word.split(/\s+/).map(escapeRegExp).join('\\s+') + after, `gu${flags}`);
}

const sourceExpressions = new WeakMap<Term, RegExp>();

/** A name keeps its case; any other term is found in every case, and as an English plural. */
function sourceExpression(term: Term): RegExp {
  const expression =
    sourceExpressions.get(term) ??
    (term.kind === 'do-not-translate'
      ? wordExpression(term.source, '', '')
      : wordExpression(term.source, '(?:e?s)?', 'i'));
  sourceExpressions.set(term, expression);
  return expression;
}

/** In the text's order. A term inside a longer one does not count: "card" is not in "gift card". */
export function findTerms(text: string, terms: readonly Term[]): Occurrence[] {
  const found = terms.flatMap((term) =>
    term.source
      ? Array.from(text.matchAll(sourceExpression(term)), ({ 0: { length }, index }) => ({
          term,
          start: index,
          end: index + length,
        }))
      : [],
  );
  let widest: Occurrence | undefined;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter((each) => {
      if (widest && widest.end >= each.end) return widest.start === each.start && widest.end === each.end;
      if (each.term.kind !== 'forbidden') widest = each;
      return true;
    });
}

/** Words inflect and join, so each counts as there if all but its ending is. */
function hasInflected(text: string, term: string): boolean {
  const fold = (words: string): string =>
    words
      .normalize('NFD')
      .replace(/[\u0300-\u036f]/g, '')
      .toLowerCase();
  const folded = fold(text);
  const stems = fold(term)
    .split(/\s+/)
    .map((word) => word.slice(0, Math.max(4, word.length - 2)));
  return stems.every((stem) => folded.includes(stem));
}

const wordsOf = (pattern: Pattern): string =>
  allParts(pattern)
    .filter((part) => typeof part === 'string')
    .join('\n');

function termProblems(original: string, translated: string, terms: readonly Term[]): Problem[] {
  const present = [...new Set(findTerms(original, terms).map(({ term }) => term))];
  const required = Map.groupBy(
    present.filter(({ kind }) => kind === 'required'),
    ({ source }) => source.toLowerCase(),
  );
  const unused = [...required.values()].filter(
    (choices) => !choices.some(({ target }) => hasInflected(translated, target)),
  );
  // A forbidden word may be part of a term that the glossary itself asks for.
  const free = present.reduce(
    (text, { kind, source, target }) =>
      kind === 'forbidden' ? text : text.replace(wordExpression(target || source, '', 'i'), ' '),
    translated,
  );
  const used = [...present, ...terms.filter(({ source }) => !source)].filter(
    ({ kind, target }) => kind === 'forbidden' && wordExpression(target, '(?:e?[sn]|e)?', 'i').test(free),
  );
  return [
    ...used.map(
      ({ target, note }): Problem => ({
        code: 'glossary_forbidden',
        severity: 'error',
        message: `The glossary forbids "${target}".`,
        hint: note || 'Use another word.',
      }),
    ),
    ...unused.map(
      (choices): Problem => ({
        code: 'glossary_missing',
        severity: 'warning',
        message: `The glossary has ${choices.map(({ target }) => `"${target}"`).join(' or ')} for "${choices[0]?.source}".`,
        hint: 'Use that term, inflected as needed.',
      }),
    ),
  ];
}

/** Every problem of a text that is about to be written, by an agent or by a machine. */
export function checkAnswer(
  source: SourceMessage,
  message: Message,
  settings: Omit<CheckSettings, 'isNew'>,
  terms: readonly Term[],
): Problem[] {
  const original = terms.length > 0 ? wordsOf(source.pattern) : '';
  const kept = findTerms(original, terms).flatMap(({ term }) => (term.kind === 'do-not-translate' ? term.source : []));
  const doNotTranslate = [...new Set([...settings.doNotTranslate, ...kept])];
  const problems = checkTranslation(source, message, { ...settings, doNotTranslate, isNew: true });
  if (terms.length === 0 || problems.some((problem) => isError(problem) && problem.code.endsWith('syntax')))
    return problems;
  return [...problems, ...termProblems(original, wordsOf(source.parse(message)), terms)];
}
