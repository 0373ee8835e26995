// The work that L10n Monster does too, on the same data and in turns with it.
import { exec } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeDataSet } from './data-set.ts';
import { elapsed, printTable, ROUNDS, record, type Side, timed, WARM_UPS } from './results.ts';
import { connect, type Rig, scratch, startRig, type Tools } from './rig.ts';
import { hundredKeys, type Size } from './sizes.ts';

export interface Peer {
  /** Its running MCP servers, one for each size. */
  urls: string[];
  /** Shell commands for its import and its export. They find the size in `KEYS`. */
  push: string | undefined;
  pull: string | undefined;
}

/** Wordferry or the peer, with what each needs to be asked the same thing. */
interface Contender {
  side: Side;
  size: Size;
  tools: Tools;
  common: object;
  sourceColumn: string;
  pseudoLang: string;
}

type Units = { translationUnits: { guid: string; channel: string }[] };

const IN_FLIGHT = 8;
const WARM_UP_MS = 2000;
const THROUGHPUT_MS = 2000;
const PUSH = 'First `push`';
const COLD_PUSH = 'The same, as the first request of a new server';
const PULL = '`pull` of all files';
const STATUS = { include: ['coverage'] };

async function timeCommands(rig: Rig, size: Size, peer: Peer): Promise<void> {
  const [app = '', first = '', empty = ''] = ['app', 'first', 'empty'].map((name) =>
    join(scratch, name, size.projectId),
  );
  const timePeer = async (command: string | undefined, ...rows: string[]): Promise<void> => {
    if (!command) return;
    const time = await elapsed(() => promisify(exec)(command, { env: { ...process.env, KEYS: String(size.keys) } }));
    for (const row of rows) record(row, size, time, 'ms', 'peer');
  };
  writeDataSet(app, size.keys, size.keysPerFile);
  await rig.command(app, 'init');
  cpSync(app, first, { recursive: true });
  cpSync(join(app, 'wordferry.yaml'), join(empty, 'wordferry.yaml'));

  await timed(PUSH, size, () => rig.command(app, 'push'));
  const cold = await startRig();
  await timed(COLD_PUSH, size, () => cold.command(first, 'push')).finally(() => cold.close());
  await timePeer(peer.push, PUSH, COLD_PUSH);
  await timed(PULL, size, () => rig.command(empty, 'pull'));
  await timePeer(peer.pull, PULL);
  await rig.call('add_locale', { projectId: size.projectId, targetLang: 'en-XA' });
}

/** A server is seldom new to its work. */
async function warmUp(rig: Rig): Promise<void> {
  const app = join(scratch, 'warm-up');
  writeDataSet(app, 4000, 500);
  for (const command of ['init', 'push']) await rig.command(app, command);
}

async function timeRead(
  contenders: readonly Contender[],
  row: string,
  name: string,
  argsOf: (contender: Contender) => object,
): Promise<void> {
  const call = (contender: Contender) => contender.tools.call(name, { ...contender.common, ...argsOf(contender) });
  for (const contender of contenders)
    for (const start = performance.now(); performance.now() - start < WARM_UP_MS; ) await call(contender);
  for (const contender of contenders)
    for (let round = 0; round < WARM_UPS + ROUNDS; round++)
      await timed(row, contender.size, () => call(contender), contender.side);
}

async function timeTranslate({ side, size, tools, common, pseudoLang }: Contender, round: number): Promise<void> {
  const names = hundredKeys(size, round).map((name) => `'${name}'`);
  const { translationUnits } = await tools.call<Units>('source_query', {
    ...common,
    targetLang: 'it',
    whereCondition: `${side === 'peer' ? 'seg.' : ''}sid IN (${names.join()})`,
  });
  const request = {
    ...common,
    targetLang: pseudoLang,
    provider: 'pseudo',
    channelId: translationUnits[0]?.channel,
    guids: translationUnits.map(({ guid }) => guid),
  };
  const { translatedCount } = await timed(
    '`translate`, 100 guids, pseudo',
    size,
    () => tools.call<{ translatedCount: number }>('translate', request),
    side,
  );
  if (translatedCount !== 100) throw new Error(`${side}: ${translatedCount} of 100 were translated.`);
}

async function measureLoad({ side, size, tools, common }: Contender): Promise<void> {
  const start = performance.now();
  let calls = 0;
  const caller = async (): Promise<void> => {
    for (; performance.now() - start < THROUGHPUT_MS; calls++) await tools.call('status', { ...common, ...STATUS });
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, caller));
  record(`\`status\`, ${IN_FLIGHT} calls in flight`, size, (1000 * calls) / (performance.now() - start), '/s', side);
  const bytes = await tools.bytes('source_query', { ...common, targetLang: 'ja', whereCondition: 'ntgt IS NULL' });
  record('A page of untranslated keys', size, bytes / 1000, 'KB', side);
}

export async function timeBesidePeer(sizes: readonly Size[], peer: Peer): Promise<void> {
  const rig = await startRig();
  const peers = await Promise.all(peer.urls.map((url) => connect(url)));
  const contenders = sizes.flatMap((size, index): Contender[] => [
    {
      side: 'ours',
      size,
      tools: rig,
      common: { projectId: size.projectId },
      sourceColumn: 'nsrc',
      pseudoLang: 'en-XA',
    },
    ...peers.slice(index, index + 1).map(
      (tools): Contender => ({
        side: 'peer',
        size,
        tools,
        common: { sourceLang: 'en' },
        sourceColumn: 'nstr',
        pseudoLang: 'pl',
      }),
    ),
  ]);
  try {
    await warmUp(rig);
    for (const size of sizes) await timeCommands(rig, size, peer);
    await timeRead(contenders, '`status` with coverage', 'status', () => STATUS);
    await timeRead(contenders, '`source_query` with LIKE', 'source_query', ({ sourceColumn }) => ({
      targetLang: 'it',
      whereCondition: `${sourceColumn} LIKE '%invoice order%'`,
    }));
    // They take turns, so that warming up and the machine's mood favour none.
    for (let round = 0; round < WARM_UPS + ROUNDS; round++)
      for (const contender of contenders) await timeTranslate(contender, round);
    for (const contender of contenders) await measureLoad(contender);
  } finally {
    await Promise.all([rig, ...peers].map((each) => each.close()));
  }
  printTable(sizes);
}
