import * as z from 'zod';
import { fromParagraphs, toParagraph } from './html.ts';
import { endpointUrl, post } from './http.ts';
import { engineCode } from './language-codes.ts';
import type { Provider } from './provider.ts';

const CODES = { 'pt-BR': 'pt-BR', 'zh-Hans': 'zh-Hans', 'zh-Hant': 'zh-Hant', no: 'nb', fil: 'tl' };

const reply = z.object({ translatedText: z.array(z.string()) });

export const libretranslate: Provider = {
  id: 'libretranslate',
  kind: 'mt',
  needs: 'url',
  // It is usually one machine's CPU.
  batch: { texts: 25, characters: 2000 },
  concurrency: 2,
  quality: 55,
  price: () => 0,
  async translate({ pieces, sourceLang, targetLang, url = '', key, signal }) {
    const body = {
      // It translates each element apart, so a span around a value would cut its sentence in two.
      q: pieces.map((piece) => toParagraph(piece, (value) => value)),
      source: sourceLang ? engineCode(sourceLang, CODES) : 'auto',
      target: engineCode(targetLang, CODES),
      format: 'html',
      api_key: key,
    };
    return fromParagraphs((await post(endpointUrl(url, '/translate'), { body, signal }, reply)).translatedText);
  },
};
