import { baseUrl } from './http.ts';
import { defineLlm } from './llm.ts';

/** Any server with OpenAI's chat completions. */
export const compatible = defineLlm({
  id: 'compatible',
  needs: 'url',
  prices: {},
  variants: ['schema', 'json', 'text'],
  async open({ model, variant, key, url = '' }) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const api = createOpenAICompatible({
      name: 'compatible',
      baseURL: baseUrl(url, '/v1'),
      supportsStructuredOutputs: variant === 'schema',
      ...(key && { apiKey: key }),
    });
    return { model: api(model) };
  },
});
