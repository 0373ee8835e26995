// 2,000 strings through an OpenAI-compatible mock that takes half a second for every request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeDataSet } from './data-set.ts';
import { printTable, record, type Side, timed } from './results.ts';
import { connect, scratch, startRig, type Tools } from './rig.ts';

const STRINGS = 2000;
const LATENCY_MS = 500;
/** Where a peer's providers find the mock. */
const PORT_FOR_PEER = 9513;
/** The first language also loads the SDK, and is shown apart. */
const LANGUAGES = ['de', 'fr', 'es', 'it'];
const RUNS = [
  { title: 'Default settings', settings: {}, peerProvider: 'model' },
  { title: '8 requests in flight', settings: { WORDFERRY_CONCURRENCY: '8' }, peerProvider: 'model8' },
];

export const writeModelApp = (root: string): number => writeDataSet(join(root, 'app-model'), STRINGS, 500, []);

const translated = (text: string): string => `${text.replace(/(?<![<{][^ ]*)e/g, 'é')}é`;

function answerTo(prompt: string): object[] {
  const ofPeer = /^Segments: (.*)/m.exec(prompt)?.[1];
  if (ofPeer)
    return Object.values<{ source: string }>(JSON.parse(ofPeer)).map(({ source }) => ({
      translation: translated(source),
      confidence: 90,
      notes: '',
    }));
  return prompt
    .split('\n')
    .map((line) => JSON.parse(line))
    .map(([id, , text]) => ({ id, text: translated(text) }));
}

async function startMock(port: number): Promise<{ url: string; promptBytes: number; close(): void }> {
  const server = createServer((request, response) => {
    void Promise.all([json(request), sleep(LATENCY_MS)]).then(([body]) => {
      const texts = (body as { messages: { content: string }[] }).messages.map(({ content }) => content);
      mock.promptBytes += Buffer.byteLength(texts.join(''));
      const content = JSON.stringify({ translations: answerTo(texts.at(-1) ?? '') });
      const choices = [{ message: { role: 'assistant', content }, finish_reason: 'stop' }];
      response
        .setHeader('Content-Type', 'application/json')
        .end(JSON.stringify({ choices, usage: { total_tokens: 1 } }));
    });
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const mock = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    promptBytes: 0,
    close: () => server.close(),
  };
  return mock;
}

/** The peer translates only the keys that a call names. */
async function allKeysOf(peer: Tools): Promise<object> {
  const { translationUnits } = await peer.call<{ translationUnits: { guid: string; channel: string }[] }>(
    'source_query',
    {
      sourceLang: 'en',
      targetLang: 'de',
    },
  );
  return { sourceLang: 'en', channelId: translationUnits[0]?.channel, guids: translationUnits.map(({ guid }) => guid) };
}

export async function timeModel(peerUrl: string | undefined): Promise<void> {
  const mock = await startMock(peerUrl ? PORT_FOR_PEER : 0);
  const peer = peerUrl ? await connect(peerUrl) : undefined;
  const peerKeys = peer && (await allKeysOf(peer));
  for (const run of RUNS) {
    const root = join(scratch, run.peerProvider);
    const sourceBytes = writeModelApp(root);
    const rig = await startRig({ COMPATIBLE_URL: mock.url, WORDFERRY_MODEL: 'compatible:mock', ...run.settings });
    const translate = async (side: Side, tools: Tools, row: string, args: object): Promise<void> => {
      mock.promptBytes = 0;
      const { translatedCount } = await timed(
        row,
        run,
        () => tools.call<{ translatedCount: number }>('translate', args),
        side,
      );
      if (translatedCount !== STRINGS) throw new Error(`${side}: only ${translatedCount} were translated.`);
      record('Prompt bytes for 100 bytes of source', run, (100 * mock.promptBytes) / sourceBytes, '', side);
    };
    for (const command of ['init', 'push']) await rig.command(join(root, 'app-model'), command);
    for (const [index, targetLang] of LANGUAGES.entries()) {
      const row = index === 0 ? '2,000 strings, first call' : '2,000 strings, later calls';
      await rig.call('add_locale', { targetLang });
      await translate('ours', rig, row, { targetLang });
      if (peer) await translate('peer', peer, row, { ...peerKeys, targetLang, provider: run.peerProvider });
    }
    await rig.close();
  }
  await peer?.close();
  mock.close();
  printTable(RUNS);
}
