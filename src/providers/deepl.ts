import * as z from 'zod';
import { baseLanguage } from '../message/languages.ts';
import { fromParagraphs, toParagraph } from './html.ts';
import { endpointUrl, post } from './http.ts';
import { engineCode } from './language-codes.ts';
import type { Provider } from './provider.ts';

const VARIANTS = ['en-GB', 'pt-PT', 'es-419', 'fr-CA', 'de-CH', 'zh-Hans', 'zh-Hant'];
const TARGETS = { ...Object.fromEntries(VARIANTS.map((tag) => [tag, tag])), en: 'en-US', pt: 'pt-BR', no: 'nb' };

const reply = z.object({ translations: z.array(z.object({ text: z.string() })) });

export const deepl: Provider = {
  id: 'deepl',
  kind: 'mt',
  needs: 'key',
  batch: { texts: 50, characters: 8000 },
  concurrency: 6,
  quality: 65,
  price: () => 25,
  async translate({ pieces, sourceLang, targetLang, guidance, url, key = '', signal }) {
    const origin = url ?? (key.endsWith(':fx') ? 'https://api-free.deepl.com' : 'https://api.deepl.com');
    const body = {
      text: pieces.map((piece) => toParagraph(piece)),
      source_lang: sourceLang && engineCode(baseLanguage(sourceLang), { no: 'nb' }).toUpperCase(),
      target_lang: engineCode(targetLang, TARGETS).toUpperCase(),
      context: guidance.product,
      tag_handling: 'html',
      // The default depends on the account's history.
      tag_handling_version: 'v2',
    };
    const headers = { Authorization: `DeepL-Auth-Key ${key}` };
    const { translations } = await post(endpointUrl(origin, '/v2/translate'), { headers, body, signal }, reply);
    return fromParagraphs(translations.map(({ text }) => text));
  },
};
