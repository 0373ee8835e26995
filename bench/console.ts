// Times every page of the console, and a reviewer's writes, as a browser would ask for them.
import { join } from 'node:path';
import { signIn } from '../test/support/console.ts';
import { writeDataSet } from './data-set.ts';
import { printTable, timed, WARM_UPS } from './results.ts';
import { type Rig, scratch, startRig } from './rig.ts';
import { roundsFor, type Size } from './sizes.ts';

const ESTIMATES = 2 + WARM_UPS;

/** A project with a glossary, a schedule and a document. Its second revision is an agent's, of 100 keys. */
async function fill(rig: Rig, { keys, keysPerFile, projectId }: Size): Promise<void> {
  const folder = join(scratch, 'console', projectId);
  writeDataSet(folder, keys, keysPerFile);
  await rig.command(folder, 'init', '--project', 'app');
  await rig.command(folder, 'push');
  const { planId, items } = await rig.call<{ planId: string; items: { id: string; source: string }[] }>(
    'prepare_translation_plan',
    { targetLang: 'de', limit: 100 },
  );
  await rig.call('apply_translations', {
    planId,
    translations: items.map(({ id, source }) => ({ id, text: `de ${source}` })),
  });
  const entries = Array.from({ length: 1000 }, (_, index) => ({ source: `term ${index}`, target: `Wort ${index}` }));
  await rig.call('update_glossary', { targetLang: 'de', entries });
  await rig.call('set_schedule', { cron: '0 3 29 2 *' });
  const { fileId } = await rig.call<{ fileId: string }>('upload_file', { name: 'notes.txt', text: 'Sow in May.' });
  await rig.call('translate_document', { fileIds: [fileId], targetLangs: ['de', 'fr', 'ja'], provider: 'pseudo' });
}

const REVIEW = '/projects/app/review?lang=de';
const PAGES = {
  Projects: '/',
  Overview: '/projects/app',
  'Translate, until it asks for the estimate': '/projects/app/translate',
  Review: REVIEW,
  'Review, by state': `${REVIEW}&state=missing`,
  'Review, by origin': `${REVIEW}&origin=imported`,
  'Review, a rare search': `${REVIEW}&search=invoice+order`,
  'Review, a search that finds all': `${REVIEW}&search=e`,
  'Review, a Cyrillic search': `${REVIEW}&search=заказ`,
  History: '/projects/app/history',
  'The first push, by key': '/projects/app/history/1',
  'A revision of 100 keys': '/projects/app/history/2',
  'A glossary of 1,000 terms': '/projects/app/glossaries?set=en-de',
  Schedules: '/projects/app/schedules',
  Documents: '/documents',
  Usage: '/usage',
  Members: '/members',
  Keys: '/keys',
};

export async function timeConsole(sizes: readonly Size[]): Promise<void> {
  for (const size of sizes) {
    // The estimate needs a provider, and never calls it.
    const rig = await startRig({ DEEPL_API_KEY: 'unused', DEEPL_URL: 'http://127.0.0.1:1' });
    const time = async (row: string, work: () => Promise<{ status: number }>): Promise<void> => {
      const { status } = await timed(row, size, work);
      if (status !== 200) throw new Error(`${row}: status ${status}`);
    };
    try {
      await fill(rig, size);
      const person = await signIn(rig);
      for (let round = 0; round < roundsFor(size); round++) {
        for (const [row, path] of Object.entries(PAGES)) await time(row, () => person.get(path));
        const review = await person.review('app', 'fr');
        const [approved = '', edited = ''] = Object.keys(review.items).slice(2 * round);
        const text = `fr ${round}${(2 * round + 1) % 5 === 0 ? ' {{name}}' : ''}`;
        await time('Opening an editor', () => review.check({ [edited]: text }));
        await time('Saving an edit', () => review.save({ [edited]: text }));
        await time('Approving', () => review.save({ [approved]: undefined }));
        if (round < ESTIMATES)
          await time('The estimate, all languages', () => person.get('/projects/app/translate?estimate=1'));
      }
    } finally {
      await rig.close();
    }
  }
  printTable(sizes);
}
