// What the bridge adds to a call, and what the scan for key usage adds to a push.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PlanPage } from '../src/project/plans/prepare.ts';
import { writeDataSet } from './data-set.ts';
import { printTable, ROUNDS, timed, WARM_UPS } from './results.ts';
import { connectBridge, type Rig, scratch, startRig, type Tools } from './rig.ts';
import type { Size } from './sizes.ts';

const KEYS_PER_FILE = 500;
const CODE_FILES_PER_KEY = 0.6;
/** An agent takes longer than this between two calls. */
const PAUSE_MS = 200;
const FILLER =
  'export const total = (items) => items.reduce((sum, { price, count }) => sum + price * count, 0);\n'.repeat(30);

const codeFile = (app: string, index: number): string =>
  join(app, `src/area${index % 30}/part${Math.floor(index / 300)}/View${index}.tsx`);

/** Files of 3 KB, ten to a folder. Every third uses five keys, so each key is used once. */
function writeApp(app: string, keys: number): void {
  writeDataSet(app, keys, KEYS_PER_FILE);
  for (let index = 0; index < keys * CODE_FILES_PER_KEY; index++) {
    const used = index % 3 ? [] : [0, 1, 2, 3, 4].map((each) => (index / 3) * 5 + each);
    const calls = used.map(
      (at) => `<Button onClick={act}>{t('key${Math.floor(at / KEYS_PER_FILE)}_${at % KEYS_PER_FILE}')}</Button>;\n`,
    );
    mkdirSync(dirname(codeFile(app, index)), { recursive: true });
    writeFileSync(codeFile(app, index), FILLER + calls.join(''));
  }
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '.'],
  ])
    execFileSync('git', args, { cwd: app });
}

async function timePushes(rig: Rig, app: string, size: Size): Promise<void> {
  await rig.command(app, 'init');
  await timed('First `push`', size, () => rig.command(app, 'push'));
  await timed('`push` of nothing', size, () => rig.command(app, 'push'));
  appendFileSync(codeFile(app, 1), "t('key0_0');\n");
  await timed('`push` of one code file', size, () => rig.command(app, 'push'));
}

async function timeCalls(tools: Tools, way: string, size: Size, common: object): Promise<void> {
  const call = async <Result>(name: string, args: object): Promise<Result> => {
    await sleep(PAUSE_MS);
    return timed(`\`${name}\`, ${way}`, size, () => tools.call(name, { ...common, ...args }));
  };
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    const targetLang = round % 2 ? 'de' : 'fr';
    await call('inspect_project', {});
    await call('read_key_usage', { keys: ['key0_1'] });
    const { planId, items } = await call<PlanPage>('prepare_translation_plan', { targetLang, limit: 100 });
    const translations = items.map(({ id, source }) => ({ id, text: `${targetLang} ${source as string}` }));
    await call('apply_translations', { planId, translations });
  }
}

export async function timeBridge(sizes: readonly Size[]): Promise<void> {
  const rig = await startRig();
  try {
    for (const size of sizes) {
      const { keys } = size;
      const [app, home] = [join(scratch, `code-${keys}`), join(scratch, `home-${keys}`)];
      writeApp(app, keys);
      await timePushes(rig, app, size);
      await timeCalls(rig, 'direct', size, { projectId: `code-${keys}` });
      const session = async (row: string): Promise<Tools> => {
        const tools = await timed('Start of the bridge', size, () => connectBridge(app, home));
        await timed(row, size, () => tools.call('inspect_project', {}));
        return tools;
      };
      await (await session('First call ever, starting the embedded server')).close();
      const bridge = await session('First call of a later session');
      await timeCalls(bridge, 'bridge', size, {});
      await bridge.close();
      // The embedded server ends when its note is gone.
      rmSync(join(home, 'wordferry/embedded/note.json'));
      await sleep(2000);
    }
  } finally {
    await rig.close();
  }
  printTable(sizes);
}
