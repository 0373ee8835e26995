import { XmlParser } from '../../../formats/shared/xml-parser.ts';
import type { Range } from '../pieces.ts';
import { type Node, TreeBuilder } from './tree.ts';

/** Entities are never expanded, so none can grow or reach for another file. Any name will do. */
const ANY_ENTITY = new Proxy(
  {},
  { get: (_, name: string) => (/^[\p{L}_:][\p{L}\p{M}\d_:.-]*$/u.test(name) ? '' : undefined) },
);

export function parseXml(text: string): Node {
  const tree = new TreeBuilder({ start: 0, end: text.length });
  const parser = new XmlParser();
  parser.ENTITIES = ANY_ENTITY;
  let done = 0;
  const take = (): Range => {
    const start = text.indexOf('<', done);
    done = text.indexOf('>', parser.position - 1) + 1;
    return { start, end: done };
  };
  const leaf = (name: string) => (): void => {
    const { start, end } = take();
    tree.leaf(name, start, end);
  };
  for (const event of ['xmldecl', 'doctype', 'comment', 'processinginstruction'] as const)
    parser.on(event, leaf('#other'));
  parser.on('cdata', leaf('#cdata'));
  parser.on('opentag', ({ name }) => {
    const { start, end } = take();
    tree.open(name, start, end);
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    const { start, end } = isSelfClosing ? { start: done, end: done } : take();
    tree.close(start, end);
  });
  parser.write(text).close();
  return tree.root;
}

export function xmlCharsetAt(text: string): Range | undefined {
  const [start, end] = /^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)/d.exec(text)?.indices?.[1] ?? [];
  return start && end ? { start, end } : undefined;
}
