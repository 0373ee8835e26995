import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const LANGUAGES = ['de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru', 'ja', 'ko'];

const WORDS =
  `account add address archive balance basket billing cancel card change checkout confirm contact create customer
  date delete delivery details discount download edit email error export failed filter history invoice item list message
  new notification open order password payment pending price profile receipt refund remove report review save search
  select send settings share status total update`.split(/\s+/);

/** Seeded, so that every run measures the same files. */
function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** i18next JSON: 2 to 10 words a string, `{{name}}` in every fifth, and every second key translated. Returns the source texts' bytes. */
export function writeDataSet(root: string, keys: number, keysPerFile: number, languages = LANGUAGES): number {
  let sourceBytes = 0;
  const random = randomNumbers(keys);
  const sentence = () =>
    Array.from({ length: 2 + Math.floor(random() * 9) }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ');
  for (let file = 0; file < keys / keysPerFile; file++) {
    const entries = Array.from({ length: keysPerFile }, (_, index) => [
      `key${file}_${index}`,
      sentence() + (index % 5 === 0 ? ' {{name}}' : ''),
    ]);
    sourceBytes += entries.map(([, text]) => text).join('').length;
    for (const lang of ['en', ...languages]) {
      const own =
        lang === 'en'
          ? entries
          : entries.filter((_, index) => index % 2 === 0).map(([key, text]) => [key, `${lang} ${text}`]);
      mkdirSync(join(root, 'locales', lang), { recursive: true });
      writeFileSync(
        join(root, 'locales', lang, `ns${String(file).padStart(3, '0')}.json`),
        `${JSON.stringify(Object.fromEntries(own), null, 2)}\n`,
      );
    }
  }
  return sourceBytes;
}
