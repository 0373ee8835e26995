import * as z from 'zod';
import { fromParagraphs, toParagraph } from './html.ts';
import { endpointUrl, post } from './http.ts';
import { engineCode } from './language-codes.ts';
import type { Provider } from './provider.ts';

const VARIANTS = ['zh-Hans', 'zh-Hant', 'sr-Cyrl', 'sr-Latn', 'mn-Cyrl', 'mn-Mong', 'pt-PT', 'fr-CA'];
const CODES = { ...Object.fromEntries(VARIANTS.map((tag) => [tag, tag])), no: 'nb', tl: 'fil' };
const ORIGIN = 'https://api.cognitive.microsofttranslator.com';

const reply = z.array(z.object({ translations: z.array(z.object({ text: z.string() })) }));

/** Azure Translator, v3. */
export const azure: Provider = {
  id: 'azure',
  kind: 'mt',
  needs: 'key',
  batch: { texts: 125, characters: 8000 },
  concurrency: 6,
  quality: 60,
  price: () => 10,
  async translate({ pieces, sourceLang, targetLang, url = ORIGIN, key = '', region, signal }) {
    const address = endpointUrl(url, '/translate');
    address.search = new URLSearchParams({
      'api-version': '3.0',
      textType: 'html',
      to: engineCode(targetLang, CODES),
      ...(sourceLang && { from: engineCode(sourceLang, CODES) }),
    }).toString();
    const headers = { 'Ocp-Apim-Subscription-Key': key, ...(region && { 'Ocp-Apim-Subscription-Region': region }) };
    const body = pieces.map((piece) => ({ Text: toParagraph(piece) }));
    const results = await post(address, { headers, body, signal }, reply);
    return fromParagraphs(results.flatMap(({ translations }) => translations.map(({ text }) => text)));
  },
};
