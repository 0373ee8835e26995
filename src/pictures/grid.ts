import type { Rect } from './box.ts';

const CELL = 48;

const keyOf = (column: number, row: number): number => row * 4096 + column;

/** Finds the rectangles near a place without looking at all of them. */
export class Grid<T extends Rect> {
  readonly #cells = new Map<number, T[]>();

  constructor(items: Iterable<T> = []) {
    for (const item of items) this.add(item);
  }

  #visit(rect: Rect, visitor: (key: number) => void): void {
    for (let row = Math.floor(rect.top / CELL); row <= rect.bottom / CELL; row++)
      for (let column = Math.floor(rect.left / CELL); column <= rect.right / CELL; column++)
        visitor(keyOf(column, row));
  }

  add(item: T): void {
    this.#visit(item, (key) => this.#cells.get(key)?.push(item) ?? this.#cells.set(key, [item]));
  }

  covers(x: number, y: number): boolean {
    const items = this.#cells.get(keyOf(Math.floor(x / CELL), Math.floor(y / CELL))) ?? [];
    return items.some((item) => x >= item.left && x <= item.right && y >= item.top && y <= item.bottom);
  }

  /** The items that reach into a rectangle that has been grown by `across` and `down` on each side. */
  near(rect: Rect, across = 0, down = 0): T[] {
    const [left, top, right, bottom] = [rect.left - across, rect.top - down, rect.right + across, rect.bottom + down];
    const found = new Set<T>();
    this.#visit({ left, top, right, bottom }, (key) => {
      for (const item of this.#cells.get(key) ?? [])
        if (item.left <= right && item.right >= left && item.top <= bottom && item.bottom >= top) found.add(item);
    });
    return [...found];
  }
}
