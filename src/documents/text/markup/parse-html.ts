import { Parser } from 'htmlparser2';
import type { Range } from '../pieces.ts';
import { type Node, TreeBuilder } from './tree.ts';

/** Server code may hold any character, so the parser is shown blanks in its place. */
const SERVER_CODE = /<\?(?:php|=)(?:(?!<\?)[^])*?\?>|<%(?:(?!<%)[^])*?%>/g;

/** Takes any text, as a browser does, but moves nothing: an element ends where its end is implied. */
export function parseHtml(text: string, range: Range = { start: 0, end: text.length }): Node {
  const tree = new TreeBuilder(range);
  let done = range.start;
  /** Passes over a token. Whatever the parser dropped before it, such as a stray end tag, is kept as it is. */
  const take = (): Range => {
    const end = Math.min(range.end, range.start + parser.endIndex + 1);
    const start = Math.max(done, range.start + parser.startIndex);
    if (done < start) tree.leaf('#other', done, start);
    done = Math.max(done, end);
    return { start, end: done };
  };
  const other = (): void => {
    const { start, end } = take();
    if (start < end) tree.leaf('#other', start, end);
  };
  const parser: Parser = new Parser(
    {
      ontext: take,
      oncomment: other,
      onprocessinginstruction: other,
      onopentag(name, _attributes, isImplied) {
        const { start, end } = take();
        tree.open(isImplied && name !== 'br' ? 'hr' : name, start, end);
      },
      onclosetag(_name, isImplied) {
        if (isImplied) return tree.close(done, done);
        const { start, end } = take();
        // The parser reports an end tag where its name ends.
        if (text[end - 1] !== '>') done = Math.min(range.end, text.indexOf('>', end) + 1 || range.end);
        tree.close(start, done);
      },
    },
    { decodeEntities: false },
  );
  parser.end(text.slice(range.start, range.end).replace(SERVER_CODE, (code) => `<?${'_'.repeat(code.length - 3)}>`));
  if (done < range.end) tree.leaf('#other', done, range.end);
  return tree.root;
}
