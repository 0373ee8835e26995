// The structure that XLIFF 1.2 and 2.0 share: files, groups and units, with a source and a target in each segment.
import { FormatError } from '../format.ts';
import { elementsOf, parseXml, type XmlElement } from '../shared/xml-tree.ts';

export const CONTAINERS = ['file', 'body', 'group'];

export const isUnit = ({ name }: XmlElement): boolean => name === 'trans-unit' || name === 'unit';

/** Symfony's ids are only checksums or counters, and its key is the name. */
export const nameOf = ({ attributes }: XmlElement): string =>
  attributes.resname ?? attributes.name ?? attributes.id ?? '';

/** Within its parent. */
export const idOf = (element: XmlElement): string =>
  isUnit(element)
    ? `unit ${element.attributes.id ?? nameOf(element)}`
    : `${element.name} ${element.attributes.original ?? element.attributes.id ?? nameOf(element)}`;

export interface Segment {
  /** `<segment>`, or in 1.2 the unit itself. */
  holder: XmlElement;
  source: XmlElement;
  target: XmlElement | undefined;
}

export interface Unit {
  element: XmlElement;
  /** What it lies in, from its `<file>` inwards. */
  containers: XmlElement[];
  segments: Segment[];
}

export interface XliffDocument {
  text: string;
  root: XmlElement;
  isVersion2: boolean;
  units: Unit[];
}

function segmentsOf(unit: XmlElement): Segment[] {
  return (unit.name === 'unit' ? elementsOf(unit, 'segment') : [unit]).map((holder) => {
    const [[source], [target]] = [elementsOf(holder, 'source'), elementsOf(holder, 'target')];
    if (!source) throw new FormatError(`This <${holder.name}> has no <source>.`, holder.start);
    return { holder, source, target };
  });
}

export function parseXliff(text: string): XliffDocument {
  const { root } = parseXml(text, 'xliff');
  const units: Unit[] = [];
  const visit = (parent: XmlElement, containers: XmlElement[]): void => {
    for (const element of elementsOf(parent)) {
      if (isUnit(element)) units.push({ element, containers, segments: segmentsOf(element) });
      else if (CONTAINERS.includes(element.name)) visit(element, [...containers, element]);
    }
  };
  visit(root, []);
  return { text, root, isVersion2: root.attributes.version?.startsWith('2') ?? false, units };
}

export const stateOf = ({ holder, target }: Segment): string =>
  (holder.name === 'segment' ? holder : target)?.attributes.state ?? '';

/** The nearest element that says either way decides. */
export const isTranslatable = ({ element, containers }: Unit): boolean =>
  [...containers, element].findLast(({ attributes }) => attributes.translate)?.attributes.translate !== 'no';
