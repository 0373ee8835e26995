import { baseUrl } from './http.ts';
import { defineLlm, reasoningFor } from './llm.ts';

export const openai = defineLlm({
  id: 'openai',
  needs: 'key',
  defaultModel: 'gpt-6-luna',
  prices: { 'gpt-6-luna': [0.1, 0.5], 'gpt-6-sol': [2, 10] },
  // Gateways in front of OpenAI often have only chat completions.
  variants: ['quick-schema', 'schema', 'chat-schema', 'chat-json', 'chat-text'],
  async open(call) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const { model, variant, key = '', url = 'https://api.openai.com' } = call;
    const api = createOpenAI({ apiKey: key, baseURL: baseUrl(url, '/v1') });
    if (variant.startsWith('chat')) return { model: api.chat(model) };
    // OpenAI keeps responses unless it is told not to.
    return { model: api.responses(model), providerOptions: { openai: { store: false } }, ...reasoningFor(call) };
  },
});
