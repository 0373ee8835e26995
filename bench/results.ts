export const WARM_UPS = 3;
export const ROUNDS = 15;

export type Side = 'ours' | 'peer';

interface Column {
  title: string;
}

const rows = new Map<string, { unit: string; samples: Map<string, number[]> }>();

export function record(row: string, { title }: Column, value: number, unit = 'ms', side: Side = 'ours'): void {
  const { samples } = rows.get(row) ?? { samples: new Map<string, number[]>() };
  rows.set(row, {
    unit,
    samples: samples.set(`${title} ${side}`, [...(samples.get(`${title} ${side}`) ?? []), value]),
  });
}

export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timed<Result>(
  row: string,
  column: Column,
  work: () => Promise<Result>,
  side?: Side,
): Promise<Result> {
  const start = performance.now();
  const result = await work();
  record(row, column, performance.now() - start, 'ms', side);
  return result;
}

export function median(values: number[] = []): number {
  const measured = values.length > WARM_UPS ? values.slice(WARM_UPS) : values;
  return measured.toSorted((a, b) => a - b)[Math.floor(measured.length / 2)] ?? Number.NaN;
}

export const shown = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

export function printRows(head: readonly string[], ...body: (readonly string[])[]): void {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  console.log(['', line(head), `|---|${'--:|'.repeat(head.length - 1)}`, ...body.map(line)].join('\n'));
}

/** Prints what has been recorded, and forgets it. */
export function printTable(columns: readonly Column[]): void {
  const body = Array.from(rows, ([row, { unit, samples }]) => [
    row,
    ...columns.map(({ title }) => {
      const [ours, peer] = [median(samples.get(`${title} ours`)), median(samples.get(`${title} peer`))];
      const lead = unit === '/s' ? ours / peer : peer / ours;
      return `${shown(ours)}${unit && ` ${unit}`}${peer ? ` (peer ${shown(peer)}: ${shown(lead)}x)` : ''}`;
    }),
  ]);
  printRows(['Work', ...columns.map(({ title }) => title)], ...body);
  rows.clear();
}
