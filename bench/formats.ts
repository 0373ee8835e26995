// Each locale format with all keys in one file, 100 short of translated.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatById } from '../src/formats/index.ts';
import type { PlanPage } from '../src/project/plans/prepare.ts';
import { answer, marked } from '../test/support/client.ts';
import { SAMPLE_PATHS, SAMPLES } from '../test/support/samples.ts';
import { elapsed, shown } from './results.ts';
import { type Rig, scratch, startRig } from './rig.ts';

const SIZES = [2000, 20_000];
const MISSING = 100;

function writeApp(root: string, sample: string, keys: number): void {
  const source = SAMPLES[sample](Array.from({ length: keys }, (_, index) => `garden_message_number_${index}`));
  const file = formatById(sample.replace(/2$/, '')).parse(source, 'en', {});
  const messages = file.entries
    .slice(MISSING, keys)
    .map(({ id, message }) => [id, `Übersetzt: ${message as string}`] as const);
  const texts = [source, file.write(file.emptyTarget('de'), 'de', new Map(messages))];
  for (const [index, path] of SAMPLE_PATHS[sample].entries()) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), texts[index] ?? '');
  }
}

async function timeFormat(rig: Rig, sample: string, keys: number): Promise<number[]> {
  const projectId = `${sample}-${keys}`;
  const cwd = join(scratch, projectId);
  writeApp(cwd, sample, keys);
  const times = [await elapsed(() => rig.command(cwd, 'init')), await elapsed(() => rig.command(cwd, 'push'))];
  const planning = rig.call<PlanPage>('prepare_translation_plan', { projectId, targetLang: 'de', limit: MISSING });
  times.push(await elapsed(() => planning));
  const { planId, items } = await planning;
  const translations = items.map((item) => answer(item.id, marked(item).replace(/\n ёж$/, '\n')));
  return [...times, await elapsed(() => rig.call('apply_translations', { projectId, planId, translations }))];
}

export async function timeFormats(): Promise<void> {
  const rig = await startRig();
  console.log(`\nMilliseconds at ${SIZES.map(shown).join(' / ')} keys.\n`);
  console.log('| Format | `init` | `push` | Plan | Apply |\n|---|--:|--:|--:|--:|');
  try {
    for (const sample of Object.keys(SAMPLE_PATHS)) {
      const runs: number[][] = [];
      for (const keys of SIZES) runs.push(await timeFormat(rig, sample, keys));
      const cells = [0, 1, 2, 3].map((step) => runs.map((run) => shown(run[step] ?? 0)).join(' / '));
      console.log(`| ${sample} | ${cells.join(' | ')} |`);
    }
  } finally {
    await rig.close();
  }
}
