// 2,000 strings through an OpenAI-compatible mock that takes half a second for every request.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Translated } from '../src/project/tasks/translate-keys.ts';
import { writeDataSet } from './data-set.ts';
import { median, shown } from './results.ts';
import { scratch, startRig } from './rig.ts';

const STRINGS = 2000;
const LATENCY_MS = 500;
/** The first also loads the SDK and learns the endpoint's variant, and is shown apart. */
const LANGUAGES = ['de', 'fr', 'es', 'it'];

export async function timeModel(): Promise<void> {
  let promptBytes = 0;
  const mock = createServer((request, response) => {
    void Promise.all([json(request), sleep(LATENCY_MS)]).then(([body]) => {
      const [system = '', lines = ''] = (body as { messages: { content: string }[] }).messages.map(
        ({ content }) => content,
      );
      promptBytes += Buffer.byteLength(system + lines);
      const translations = lines
        .split('\n')
        .map((line) => JSON.parse(line))
        .map(([id, , text]) => ({ id, text: text.replaceAll('e', 'é') + 'é' }));
      const choices = [
        { message: { role: 'assistant', content: JSON.stringify({ translations }) }, finish_reason: 'stop' },
      ];
      response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ choices }));
    });
  }).listen(0, '127.0.0.1');
  await once(mock, 'listening');
  const provider = {
    COMPATIBLE_URL: `http://127.0.0.1:${(mock.address() as AddressInfo).port}`,
    WORDFERRY_MODEL: 'compatible:mock',
  };

  console.log(
    `\n| ${shown(STRINGS)} strings through a model | First call | Later calls | Prompt bytes per source byte |\n|---|--:|--:|--:|`,
  );
  for (const [row, settings] of Object.entries({
    'Default settings': {},
    '8 requests in flight': { WORDFERRY_CONCURRENCY: '8' },
  })) {
    const rig = await startRig({ ...provider, ...settings });
    const app = join(scratch, row.replaceAll(' ', '-'));
    const sourceBytes = writeDataSet(app, STRINGS, 500, []);
    await rig.command(app, 'init');
    await rig.command(app, 'push');
    const times: number[] = [];
    for (const targetLang of LANGUAGES) {
      await rig.call('add_locale', { targetLang });
      promptBytes = 0;
      const start = performance.now();
      const { translatedCount } = await rig.call<Translated>('translate', { targetLang });
      times.push(performance.now() - start);
      if (translatedCount !== STRINGS) throw new Error(`Only ${translatedCount} were translated.`);
    }
    console.log(
      `| ${row} | ${shown(times[0] ?? 0)} ms | ${shown(median(times.slice(1)))} ms | ${(promptBytes / sourceBytes).toFixed(2)} |`,
    );
    await rig.close();
  }
  mock.close();
}
