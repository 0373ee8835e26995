// Each locale format at three sizes, in files of 500 keys and with all in one file, 100 short of translated.
import { join } from 'node:path';
import type { PlanPage } from '../src/project/plans/prepare.ts';
import { answer, marked } from '../test/support/client.ts';
import { MISSING, mostKeys, newKey, writeLargeApp } from '../test/support/large-app.ts';
import { SAMPLE_PATHS } from '../test/support/samples.ts';
import { elapsed, shown } from './results.ts';
import { type Rig, scratch, startRig } from './rig.ts';

const SIZES = [500, 5000, 50_000];
const KEYS_PER_FILE = 500;
const STEPS = ['`push`', 'Plan', 'Apply', '`add_key`'];

async function timeApp(rig: Rig, sample: string, keys: number, keysPerFile: number): Promise<number[]> {
  const projectId = `${sample}-${keys}-${keysPerFile}`;
  const cwd = join(scratch, projectId);
  writeLargeApp(cwd, projectId, sample, { keys, keysPerFile });
  const push = await elapsed(() => rig.command(cwd, 'push'));
  const planning = rig.call<PlanPage>('prepare_translation_plan', { projectId, targetLang: 'de', limit: MISSING });
  const plan = await elapsed(() => planning);
  const { planId, items } = await planning;
  const translations = items.map((item) => answer(item.id, marked(item)));
  const apply = await elapsed(() => rig.call('apply_translations', { projectId, planId, translations }));
  const addition = { projectId, file: `part0/${SAMPLE_PATHS[sample][0]}`, keys: [newKey(sample)] };
  return [push, plan, apply, await elapsed(() => rig.call('add_key', addition))];
}

function printTable(title: string, rows: [name: string, runs: number[][]][]): void {
  console.log(`\n${title}. Milliseconds at ${SIZES.map(shown).join(' / ')} keys.\n`);
  console.log(`| Format | ${STEPS.join(' | ')} |\n|---|${'--:|'.repeat(STEPS.length)}`);
  for (const [name, runs] of rows) {
    const cells = STEPS.map((_, step) => runs.map((run) => shown(run[step] ?? 0)).join(' / '));
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
}

export async function timeFormats(): Promise<void> {
  const rig = await startRig();
  const [inMany, inOne]: Parameters<typeof printTable>[1][] = [[], []];
  try {
    await timeApp(rig, 'i18next', 2 * KEYS_PER_FILE, KEYS_PER_FILE);
    for (const sample of process.env.BENCH_FORMATS?.split(',') ?? Object.keys(SAMPLE_PATHS)) {
      const [many, one]: number[][][] = [[], []];
      const most = mostKeys(sample);
      for (const keys of SIZES) {
        const times = await timeApp(rig, sample, keys, KEYS_PER_FILE);
        const held = Math.min(keys, most);
        many.push(times);
        one.push(keys === KEYS_PER_FILE ? times : await timeApp(rig, sample, held, held));
      }
      inMany.push([sample, many]);
      inOne.push([most < Math.max(...SIZES) ? `${sample}, up to ${shown(most)}` : sample, one]);
    }
  } finally {
    await rig.close();
  }
  printTable(`In files of ${KEYS_PER_FILE} keys`, inMany);
  printTable('In one file', inOne);
}
