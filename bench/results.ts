export const WARM_UPS = 3;
export const ROUNDS = 15;

type Side = 'ours' | 'peer';

const rows = new Map<string, { unit: string; samples: Map<string, number[]> }>();

export function record(row: string, keys: number, value: number, unit = 'ms', side: Side = 'ours'): void {
  const { samples } = rows.get(row) ?? { samples: new Map<string, number[]>() };
  rows.set(row, { unit, samples: samples.set(`${keys} ${side}`, [...(samples.get(`${keys} ${side}`) ?? []), value]) });
}

export async function elapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timed<Result>(
  row: string,
  keys: number,
  work: () => Promise<Result>,
  side?: Side,
): Promise<Result> {
  const start = performance.now();
  const result = await work();
  record(row, keys, performance.now() - start, 'ms', side);
  return result;
}

export function median(values: number[] = []): number {
  const measured = values.length > WARM_UPS ? values.slice(WARM_UPS) : values;
  return measured.toSorted((a, b) => a - b)[Math.floor(measured.length / 2)] ?? Number.NaN;
}

export const shown = (value: number): string =>
  value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 1 : 0 });

export function printTable(sizes: readonly number[]): void {
  console.log(
    `| Work | ${sizes.map((keys) => `${shown(keys)} keys`).join(' | ')} | Ratio |\n|---|${'--:|'.repeat(sizes.length + 1)}`,
  );
  for (const [row, { unit, samples }] of rows) {
    const values = sizes.map((keys) => median(samples.get(`${keys} ours`)));
    const cells = sizes.map((keys, index) => {
      const [ours, peer] = [values[index] ?? 0, median(samples.get(`${keys} peer`))];
      const lead = unit === '/s' ? ours / peer : peer / ours;
      return `${shown(ours)} ${unit}${peer ? ` (peer ${shown(peer)}: ${shown(lead)}x)` : ''}`;
    });
    console.log(`| ${row} | ${cells.join(' | ')} | ${((values.at(-1) ?? 0) / (values[0] ?? 0)).toFixed(1)} |`);
  }
}
