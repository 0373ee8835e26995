import { editBlock, type Style } from '../shared/blocks.ts';
import { applySplices, indentAt, insertAt, lineEndOf, type Splice } from '../shared/splices.ts';
import { addChildren, childBlock, childIndent, gapBefore, setAttribute } from '../shared/xml-edit.ts';
import { elementsOf, setContent, styleIn, type XmlElement } from '../shared/xml-tree.ts';
import { CONTAINERS, idOf, isUnit, type Segment, type Unit, type XliffDocument } from './document.ts';

/** Gives a segment its translated content, and says in its state that it is done. */
export function setTarget(
  text: string,
  { holder, source, target }: Segment,
  content: string,
  marksState: boolean,
): Splice[] {
  const splices: Splice[] = [];
  const stated = holder.name === 'segment' ? holder : target;
  if (
    stated &&
    (stated.attributes.state ?? (marksState && (!target || target.children.length === 0) ? '' : 'translated')) !==
      'translated'
  )
    splices.push(setAttribute(text, stated, 'state', 'translated'));
  for (const name of ['subState', 'state-qualifier'])
    if (stated?.attributes[name]) splices.push(setAttribute(text, stated, name, undefined));
  if (target) return [...splices, setContent(target, content)];
  const before = elementsOf(holder, 'seg-source')[0] ?? source;
  const space = source.attributes['xml:space'] ? ' xml:space="preserve"' : '';
  const state = marksState && !stated ? ' state="translated"' : '';
  return [
    ...splices,
    insertAt(before.end, `${gapBefore(text, source, lineEndOf(text))}<target${space}${state}>${content}</target>`),
  ];
}

const isContent = (element: XmlElement): boolean => isUnit(element) || element.name === 'group';

/** The edits that leave in an element only the units and groups that `keeps` names. */
function pruned(text: string, element: XmlElement, keeps: (element: XmlElement) => boolean, style: Style): Splice[] {
  const block = childBlock(element, ({ start }) => String(start));
  const remove = new Set(
    block.members.filter((each) => each.element && isContent(each.element) && !keeps(each.element)).map(({ id }) => id),
  );
  const inner = block.members.flatMap(({ id, element: child }) =>
    child && CONTAINERS.includes(child.name) && !remove.has(id) ? pruned(text, child, keeps, style) : [],
  );
  return inner.concat(
    editBlock(text, block, { add: new Map(), remove, order: [] }, style).filter((splice) => splice.end > splice.start),
  );
}

/** The source's files and headers, with no units, for another language. */
export function emptyXliff({ text, root, isVersion2 }: XliffDocument, code: string): string {
  const marks = isVersion2
    ? [setAttribute(text, root, 'trgLang', code)]
    : elementsOf(root, 'file').map((file) => setAttribute(text, file, 'target-language', code));
  return applySplices(text, marks.concat(pruned(text, root, () => false, styleIn(text, root, '  '))));
}

/** Copies units that a target lacks from the source, with the groups and files around them that it lacks too. */
export function copyUnits(source: XliffDocument, target: XliffDocument, edits: ReadonlyMap<Unit, Splice[]>): Splice[] {
  const style = styleIn(target.text, target.root, styleIn(source.text, source.root, '  ').unit);
  const splicesIn = new Map<XmlElement, Splice[]>();
  for (const [{ element, containers }, splices] of edits) {
    for (const each of [...containers, element]) {
      if (!splicesIn.has(each)) splicesIn.set(each, []);
      splicesIn.get(each)?.push(...splices);
    }
  }
  const copy = (element: XmlElement, indent: string): string => {
    const splices = [
      ...(splicesIn.get(element) ?? []),
      ...(isUnit(element) ? [] : pruned(source.text, element, (each) => splicesIn.has(each), style)),
    ];
    const moved = splices.map(({ start, end, text }) => ({
      start: start - element.start,
      end: end - element.start,
      text,
    }));
    const text = applySplices(source.text.slice(element.start, element.end), moved).replace(/\r?\n/g, style.lineEnd);
    const from = indentAt(source.text, element.start);
    // White space inside a text is part of it.
    return from === indent
      ? text
      : text.replace(/<(source|target)[\s>][^]*?<\/\1>|\n[ \t]*(?=<)/g, (whole, isText) =>
          isText ? whole : whole.replace(`\n${from}`, `\n${indent}`),
        );
  };
  const visit = (model: XmlElement, parent: XmlElement): Splice[] => {
    const present = Map.groupBy(elementsOf(parent), idOf);
    const [onlyFile, secondFile] = elementsOf(parent, 'file');
    const add = new Map<string, string>();
    const inner = elementsOf(model)
      .filter((child) => splicesIn.has(child))
      .flatMap((child) => {
        const isOnlyFile = child.name === 'file' && !secondFile && elementsOf(model, 'file').length === 1;
        const twin = isUnit(child)
          ? undefined
          : (present.get(idOf(child))?.shift() ?? (isOnlyFile ? onlyFile : undefined));
        if (!twin)
          add.set(
            isUnit(child) ? idOf(child) : `${idOf(child)} ${child.start}`,
            copy(child, childIndent(target.text, parent, style.unit)),
          );
        return twin ? visit(child, twin) : [];
      });
    const order = elementsOf(model).map((child) =>
      add.has(`${idOf(child)} ${child.start}`) ? `${idOf(child)} ${child.start}` : idOf(child),
    );
    return inner.concat(addChildren(target.text, parent, idOf, add, order, style));
  };
  return edits.size > 0 ? visit(source.root, target.root) : [];
}
