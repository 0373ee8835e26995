// `backup`, `restore` and `projects delete`, as whole commands, with the Worker's heap capped.
import { mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeDataSet } from './data-set.ts';
import { freePort, peakMemory } from './memory.ts';
import { printTable, record, timed } from './results.ts';
import { scratch, startCappedRig } from './rig.ts';
import type { Size } from './sizes.ts';

export async function timeBackups(sizes: readonly Size[]): Promise<void> {
  for (const size of sizes) {
    const { projectId } = size;
    const root = mkdtempSync(join(scratch, 'backup-'));
    writeDataSet(root, size.keys, size.keysPerFile);
    const port = await freePort();
    const rig = await startCappedRig({}, port);
    const measure = async (row: string, ...args: string[]): Promise<void> => {
      const { both } = await peakMemory(port, () => timed(row, size, () => rig.command(root, ...args)));
      record(`${row}, peak memory`, size, both, 'MB');
    };
    try {
      // The project's first revision is then not the one that wrote its translations, which makes a larger backup.
      await rig.call('import_files', {
        projectId,
        files: [{ path: 'locales/en/ns000.json', text: '{"first": "First"}' }],
      });
      await rig.command(root, 'init', '--project', projectId);
      await rig.command(root, 'push', '--prefer', 'local');
      // The first would be charged with the garbage that the push has left.
      await rig.command(root, 'backup', 'first');
      await measure('backup', 'backup', 'copy');
      record('file', size, statSync(join(root, 'copy')).size / 2 ** 20, 'MB');
      await timed('projects delete', size, () => rig.command(root, 'projects', 'delete', projectId, '--yes'));
      await measure('restore', 'restore', 'copy');
    } finally {
      await rig.close();
    }
  }
  printTable(sizes);
}
