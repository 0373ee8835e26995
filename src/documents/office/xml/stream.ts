// Edits XML as it streams past. Only the elements that a rule asks for are ever trees, one at a time.
import { Buffer, isUtf8 } from 'node:buffer';
import { FormatError, LimitError } from '../../../formats/format.ts';
import { decodeFile } from '../../../formats/shared/text-file.ts';
import { XmlParser } from '../../../formats/shared/xml-parser.ts';
import { LIMITS, tooLarge } from '../../../limits.ts';
import { damaged, type Packed, Packer } from '../../archive.ts';
import { type Element, isElement, toXml } from './element.ts';
import { Scope } from './namespaces.ts';

export type Rule = (element: Element) => void;

/** Rules by element name. They run in document order, an element's before its descendants'. */
export interface Editor {
  /** These see the start tag alone. The rule `*` sees every one. */
  tags?: Record<string, Rule>;
  /** These see the whole element. */
  trees?: Record<string, Rule>;
}

export const forEach = (names: readonly string[], rule: Rule): Record<string, Rule> =>
  Object.fromEntries(names.map((name) => [name, rule]));

const CHUNK = 64 * 1024;
/** A text box in a table in a text box is already some 30 elements deep. */
const DEPTH = 4 * LIMITS.nesting;
const TREE_ELEMENTS = LIMITS.fileNodes / 2;
const MOST_PIECES = 500_000;
const NO_RULES: Rule[] = [];

function rulesOf(editors: Editor[], kind: keyof Editor): Map<string, Rule[]> {
  const rules = new Map<string, Rule[]>();
  for (const [name, rule] of editors.flatMap((editor) => Object.entries(editor[kind] ?? {})))
    rules.set(name, [...(rules.get(name) ?? []), rule]);
  return rules;
}

/** Compresses as it goes, but only from the first change: most parts have none. */
class Output {
  readonly #source: Uint8Array;
  #packer: Packer | undefined;
  #sameBytes = 0;
  #pending = '';

  constructor(source: Uint8Array) {
    this.#source = source;
  }

  write(xml: string, isChanged: boolean): void {
    if (isChanged && !this.#packer) {
      this.#packer = new Packer();
      this.#packer.add(this.#source.subarray(0, this.#sameBytes));
    }
    this.#pending += xml;
    if (this.#pending.length > 4 * CHUNK) this.#flush();
  }

  finish(): Packed | undefined {
    this.#flush();
    return this.#packer?.finish();
  }

  #flush(): void {
    if (this.#packer) this.#packer.add(Buffer.from(this.#pending));
    else this.#sameBytes += Buffer.byteLength(this.#pending);
    this.#pending = '';
  }
}

/** OOXML also allows UTF-16. */
function asUtf8(bytes: Uint8Array): Uint8Array | undefined {
  if (bytes[0] !== 0 && bytes[1] !== 0 && isUtf8(bytes)) return bytes;
  const { text, encoding } = decodeFile(bytes);
  return encoding === 'utf-8' ? undefined : Buffer.from(text.replace(/^(<\?xml[^>]*)utf-16\w*/i, '$1UTF-8'));
}

export interface XmlSource {
  file: string;
  part: string;
  bytes: Uint8Array;
}

/** Gives the new content, if `writes` is set and a rule changed anything. */
export function editXml({ file, part, bytes }: XmlSource, editors: Editor[], writes: boolean): Packed | undefined {
  const source = asUtf8(bytes);
  if (!source) throw damaged(file, `damaged: ${part} is not UTF-8`);
  const [tagRules, treeRules] = [rulesOf(editors, 'tags'), rulesOf(editors, 'trees')];
  const everyTag = tagRules.get('*') ?? NO_RULES;
  const output = writes ? new Output(source) : undefined;
  const parser = new XmlParser();
  const outermost = new Scope();
  let open: Element | undefined;
  let tree: Element | undefined;
  let [depth, treeSize, treeStart, pieces] = [0, 0, 0, 0];
  // `unread` is the XML after the last tag, and starts at the offset `read`.
  let [unread, read, text, treeXml] = ['', 0, '', ''];

  const applyTagRules = (element: Element): void => {
    for (const rule of everyTag) rule(element);
    for (const rule of tagRules.get(element.name) ?? NO_RULES) rule(element);
  };
  const visit = (element: Element): void => {
    applyTagRules(element);
    for (const rule of treeRules.get(element.name) ?? NO_RULES) rule(element);
    for (const node of element.children) {
      if (!isElement(node)) continue;
      node.parent = element;
      visit(node);
    }
  };
  /** Passes on what came before the tag that has just ended, and gives that tag. */
  const takeTag = (): string => {
    const end = parser.position - read;
    const start = unread.lastIndexOf('<', end - 1);
    const [xml, tag] = [unread.slice(0, start), unread.slice(start, end)];
    if (!tree) output?.write(xml, false);
    else if (xml) open?.children.push({ text, xml });
    if (tree && output) treeXml += xml + tag;
    unread = unread.slice(end);
    read += end;
    text = '';
    return tag;
  };

  parser.on('text', (value) => (text += value));
  parser.on('cdata', (value) => (text += value));
  parser.on('opentag', ({ name: written, attributes }) => {
    const tag = takeTag();
    const scope = (open?.scope ?? outermost).enter(attributes);
    const element: Element = { name: scope.usualName(written), tag, attributes, children: [], scope, parent: open };
    if (++depth > DEPTH) throw tooLarge(`${part} in ${file}`, `${DEPTH} elements inside each other`);
    if (tree) {
      open?.children.push(element);
      if (++treeSize > TREE_ELEMENTS)
        throw tooLarge(`${part} in ${file}`, `${TREE_ELEMENTS} elements in one ${tree.name}`);
    } else if (treeRules.has(element.name)) [tree, treeSize, treeStart, treeXml] = [element, 0, read, tag];
    else {
      applyTagRules(element);
      output?.write((element.before ?? '') + element.tag, element.tag !== tag || !!element.before);
    }
    open = element;
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    const tag = isSelfClosing ? '' : takeTag();
    if (open) open.endTag = tag;
    if (!tree) output?.write(tag, false);
    else if (tree === open) {
      visit(tree);
      const xml = output ? toXml(tree) : '';
      output?.write(xml, xml !== treeXml);
      tree = undefined;
    }
    open = open?.parent;
    depth--;
  });

  const decoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: false });
  try {
    for (let at = 0; at < source.length; at += CHUNK) {
      const chunk = decoder.decode(source.subarray(at, at + CHUNK), { stream: true });
      unread += chunk;
      parser.write(chunk);
      // The parser joins a text from a piece for each reference, comment and line end, and each takes memory.
      const isLong = (tree ? parser.position - treeStart : unread.length) > 2 * CHUNK;
      pieces = isLong ? pieces + chunk.split(/[&<\r]/).length : 0;
      if (pieces > MOST_PIECES) throw new LimitError('It', `${MOST_PIECES} references and lines in one element`, 0);
    }
    parser.close();
  } catch (error) {
    if (error instanceof LimitError) throw tooLarge(`${part} in ${file}`, error.limit);
    if (!(error instanceof FormatError)) throw error;
    throw damaged(file, `damaged: ${part} is ${error.message.replace(/^Not(.*?)\.?$/, 'not$1')}`);
  }
  output?.write(unread, false);
  return output?.finish();
}
