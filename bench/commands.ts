// Times the commands, each with its start-up.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeDataSet } from './data-set.ts';
import { printTable, timed, WARM_UPS } from './results.ts';
import { type Rig, scratch, startRig } from './rig.ts';
import type { Size } from './sizes.ts';

const ROUNDS = WARM_UPS + 3;

async function timeSize(rig: Rig, size: Size): Promise<void> {
  const { projectId } = size;
  const [app, other] = [join(scratch, 'commands', projectId), join(scratch, 'clone', projectId)];
  const time = (row: string, cwd: string, ...args: string[]) => timed(row, size, () => rig.command(cwd, ...args));
  writeDataSet(app, size.keys, size.keysPerFile);
  await time('`init`', app, 'init');
  await time('First `push`', app, 'push');
  cpSync(join(app, 'wordferry.yaml'), join(other, 'wordferry.yaml'));
  await time('`pull` of all files', other, 'pull');
  await time('`check`', app, 'check');
  await rig.call('add_locale', { projectId, targetLang: 'en-XA' });
  await time('`update`, a whole language', app, 'update', '--lang', 'en-XA', '--provider', 'pseudo');
  await rig.command(other, 'pull');

  const file = join(app, 'locales/de/ns000.json');
  for (let round = 0; round < (size.keysPerFile < size.keys || size.keys < 1000 ? ROUNDS : 1); round++) {
    await time('`push` of nothing', app, 'push');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"de ', '"Edited '));
    await time('`push` of one file', app, 'push');
    await time('`pull` of one file', other, 'pull');
    await time('`pull` of nothing', other, 'pull');
    await time('`add-key`', app, 'add-key', `added${round}`, 'New text', '--file', 'ns000', '--yes');
    await rig.command(other, 'pull');
    await time('`history`', app, 'history');
    await time('`members list`', app, 'members', 'list');
    await time('`--version`', app, '--version');
  }
}

export async function timeCommands(sizes: readonly Size[]): Promise<void> {
  const rig = await startRig();
  try {
    for (const size of sizes) await timeSize(rig, size);
  } finally {
    await rig.close();
  }
  printTable(sizes);
}
