import * as z from 'zod';
import { fromParagraphs, toParagraph } from './html.ts';
import { endpointUrl, post } from './http.ts';
import { engineCode } from './language-codes.ts';
import type { Provider } from './provider.ts';

const CODES = { 'zh-Hans': 'zh-CN', 'zh-Hant': 'zh-TW', 'pt-PT': 'pt-PT', 'fr-CA': 'fr-CA', nb: 'no', fil: 'tl' };

const reply = z.object({ data: z.object({ translations: z.array(z.object({ translatedText: z.string() })) }) });

/** Cloud Translation, v2. */
export const google: Provider = {
  id: 'google',
  kind: 'mt',
  needs: 'key',
  batch: { texts: 100, characters: 4000 },
  concurrency: 12,
  quality: 60,
  price: () => 20,
  async translate({ pieces, sourceLang, targetLang, url = 'https://translation.googleapis.com', key = '', signal }) {
    const address = endpointUrl(url, '/language/translate/v2');
    address.searchParams.set('key', key);
    const body = {
      q: pieces.map((piece) => toParagraph(piece)),
      source: sourceLang && engineCode(sourceLang, CODES),
      target: engineCode(targetLang, CODES),
      format: 'html',
    };
    const { data } = await post(address, { body, signal }, reply);
    return fromParagraphs(data.translations.map(({ translatedText }) => translatedText));
  },
};
