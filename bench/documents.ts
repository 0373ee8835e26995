// Each document format from upload to download, at its usual size and ten times that, under a cap on the heap.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TaskReport } from '../src/project/tasks/control.ts';
import { OFFICE_SAMPLES } from './office-samples.ts';
import { elapsed, shown } from './results.ts';
import { HEAP_MB, type Rig, scratch, startCappedRig } from './rig.ts';
import { TEXT_SAMPLES } from './text-samples.ts';

const SCALES = [1, 10];

/** Gives the number of passages. */
async function translate(rig: Rig, name: string, bytes: Uint8Array): Promise<number> {
  const { fileId, uploadUrl } = await rig.call<{ fileId: string; uploadUrl: string }>('upload_file', { name });
  await fetch(uploadUrl, { method: 'PUT', body: bytes });
  const request = { fileIds: [fileId], targetLangs: ['de'], provider: 'pseudo' };
  const { taskIds } = await rig.call<{ taskIds: string[] }>('translate_document', request);
  const { tasks } = await rig.call<{ tasks: [TaskReport] }>('get_task_status', { taskIds, waitSeconds: 50 });
  const [{ status, outputs, total }] = tasks;
  if (status !== 'Done') throw new Error(`${name}: ${JSON.stringify(tasks)}`);
  await (await fetch(outputs?.[0]?.downloadUrl ?? '')).bytes();
  return total;
}

export async function timeDocuments(): Promise<void> {
  const rig = await startCappedRig();
  console.log(`\nDocuments, in a heap of ${HEAP_MB} MB.\n`);
  console.log('| File | Passages | Usual size | Ten times | Ratio | Usual, by command |\n|---|--:|--:|--:|--:|--:|');
  try {
    for (const [name, make] of Object.entries({ ...OFFICE_SAMPLES, ...TEXT_SAMPLES })) {
      await translate(rig, name, make(0.5));
      const [times, passages]: [number[], number[]] = [[], []];
      for (const bytes of SCALES.map((scale) => make(scale)))
        times.push(await elapsed(async () => passages.push(await translate(rig, name, bytes))));
      writeFileSync(join(scratch, name), make(1));
      const command = await elapsed(() =>
        rig.command(scratch, 'translate', name, '--to', 'fr', '--provider', 'pseudo'),
      );
      const [usual = 0, large = 0] = times;
      const cells = [shown(passages[0] ?? 0), `${shown(usual)} ms`, `${shown(large)} ms`, shown(large / usual)];
      console.log(`| ${name} | ${cells.join(' | ')} | ${shown(command)} ms |`);
    }
  } finally {
    await rig.close();
  }
}
