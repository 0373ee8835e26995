// The subset of ICU MessageFormat that `flutter gen-l10n` accepts. A general ICU parser would misjudge it: here an
// apostrophe and `#` are plain text, and `=1` is another name for `one`, so in Russian it also serves 21.
import { LIMITS } from '../../limits.ts';
import { splitTags } from '../markup.ts';
import { type Category, type Forms, formEntries, isCategory, type Message, type Rules } from '../message.ts';
import {
  isSelector,
  MessageSyntaxError,
  type Pattern,
  type Placeholder,
  printInline,
  type Selector,
  type Syntax,
  splitAt,
} from '../pattern.ts';

export const EXACT_CASES = new Map<string, Category>([
  ['=0', 'zero'],
  ['=1', 'one'],
  ['=2', 'two'],
]);

/** With `use-escaping`, literal braces keep their quotes in the text that translators see. */
export const QUOTED_BRACES = /'[{}]+'/g;

const PLAIN_TEXT = /[^{}]+/y;
const TEXT_WITH_QUOTED_BRACES = /(?:'[{}]+'|[^{}])+/y;
const ARGUMENT_START = /\{\s*(\w+)\s*(?:,\s*(\w+)\s*)?/y;
const DATE_STYLE = /,\s*::\s*[\w+]+\s*\}/y;
const CASE_START = /\s*(=\s*\d+|\w+)\s*\{/y;
const COMMA = /,/y;
const CLOSE = /\s*\}/y;

/** A selector that also keeps each case as it was written. */
interface WrittenSelector extends Selector {
  written: { label: string; name: string; text: string }[];
}

class Parser {
  readonly #text: string;
  readonly #textRun: RegExp;
  #at = 0;

  constructor(text: string, escaping: boolean) {
    this.#text = text;
    this.#textRun = escaping ? TEXT_WITH_QUOTED_BRACES : PLAIN_TEXT;
  }

  message(): Pattern {
    const pattern = this.#pattern(0);
    return this.#at < this.#text.length ? this.#fail('a "}" closes nothing') : pattern;
  }

  #pattern(depth: number): Pattern {
    if (depth > LIMITS.nesting) this.#fail(`selectors are nested more than ${LIMITS.nesting} deep`);
    const pattern: Pattern = [];
    while (this.#at < this.#text.length && this.#text[this.#at] !== '}') {
      const run = this.#take(this.#textRun)?.[0];
      pattern.push(...(run === undefined ? [this.#argument(depth)] : splitTags(run, this.#text)));
    }
    return pattern;
  }

  #argument(depth: number): Placeholder | WrittenSelector {
    const start = this.#at;
    const [, name = '', kind] =
      this.#take(ARGUMENT_START) ?? this.#fail('a "{" must start a placeholder such as {name}');
    if (kind === 'plural' || kind === 'select') return this.#selector(kind, name, depth);
    if (kind && kind !== 'date' && kind !== 'time') this.#fail(`"${kind}" is none of plural, select, date and time`);
    if (!this.#take(kind ? DATE_STYLE : CLOSE)) this.#fail(`{${name} is not closed by "}"`);
    return { type: 'placeholder', name, format: kind ?? '', spelling: this.#text.slice(start, this.#at) };
  }

  #selector(type: Selector['type'], name: string, depth: number): WrittenSelector {
    if (!this.#take(COMMA)) this.#fail(`a comma must follow "${type}"`);
    const selector: WrittenSelector = { type, name, cases: new Map(), written: [] };
    while (!this.#take(CLOSE)) {
      const head = this.#take(CASE_START) ?? this.#fail(`the ${type} needs a case such as other{...} or a closing "}"`);
      const label = head[1]?.replace(/\s/g, '') ?? '';
      const caseName = EXACT_CASES.get(label) ?? label;
      if (type === 'plural' ? !isCategory(caseName) : label.startsWith('='))
        this.#fail(`"${label}" is not a ${type} case`);
      const start = this.#at;
      selector.cases.set(caseName, this.#pattern(depth + 1));
      selector.written.push({ label, name: caseName, text: this.#text.slice(start, this.#at) });
      if (!this.#take(CLOSE)) this.#fail(`the case "${label}" is not closed by "}"`);
    }
    return selector;
  }

  #take(expression: RegExp): RegExpExecArray | undefined {
    expression.lastIndex = this.#at;
    const match = expression.exec(this.#text);
    if (match) this.#at = expression.lastIndex;
    return match ?? undefined;
  }

  #fail(reason: string): never {
    throw new MessageSyntaxError(`At character ${this.#at + 1}, ${reason}.`);
  }
}

export interface WholePlural {
  countName: string;
  forms: Forms;
  /** How each category was labelled: `one` or `=1`. */
  labels: Map<string, string>;
}

/** The forms of a text that is one plural and nothing else. */
export function readWholePlural(text: string, escaping: boolean): WholePlural | undefined {
  if (!text.startsWith('{') || !text.includes('plural')) return undefined;
  try {
    const [only, ...rest] = new Parser(text, escaping).message();
    if (rest.length > 0 || typeof only !== 'object' || only.type !== 'plural') return undefined;
    const { name, written, cases } = only as WrittenSelector;
    // Of `=1` and `one` together, forms could keep only one.
    if (written.length !== cases.size || written.length === 0) return undefined;
    return {
      countName: name,
      forms: Object.fromEntries(written.map((each) => [each.name, each.text])),
      labels: new Map(written.map((each) => [each.name, each.label])),
    };
  } catch (error) {
    if (error instanceof MessageSyntaxError) return undefined;
    throw error;
  }
}

export function writeWholePlural(
  forms: Forms,
  countName: string,
  label = (category: Category): string => category,
): string {
  const cases = formEntries(forms).map(([category, form]) => `${label(category)}{${form}}`);
  return `{${countName}, plural, ${cases.join(' ')}}`;
}

function print(pattern: Pattern): string {
  const printSelector = ({ name, type, cases }: Selector): string =>
    `{${name}, ${type}, ${Array.from(cases, ([label, inner]) => `${label}{${print(inner)}}`).join(' ')}}`;
  return pattern.map((part) => (isSelector(part) ? printSelector(part) : printInline(part))).join('');
}

function createSyntax(id: string, escaping: boolean): Syntax {
  return {
    id,
    parse: (text) => new Parser(text, escaping).message(),
    print,
    // What `relax-syntax` does: a brace that starts no placeholder is text.
    parseLeniently: (text) =>
      splitAt(
        text,
        /\{(\w+)\}/g,
        ([spelling, name = '']): Placeholder => ({ type: 'placeholder', name, format: '', spelling }),
      ),
    toForms(text: string, rules: Rules): Message {
      const plural = readWholePlural(text, escaping);
      return plural && plural.countName === rules.countName ? plural.forms : text;
    },
    fromForms: writeWholePlural,
    exactCategories: [...EXACT_CASES.values()],
    fallsBackToOther: true,
    mayAddForms: false,
    doublesApostrophes: escaping,
  };
}

export const flutterSyntax = createSyntax('flutter', false);
export const flutterEscapingSyntax = createSyntax('flutter-escaping', true);
