import { baseUrl } from './http.ts';
import { defineLlm, reasoningFor } from './llm.ts';

export const gemini = defineLlm({
  id: 'gemini',
  needs: 'key',
  defaultModel: 'gemini-3.5-flash-lite',
  prices: { 'gemini-3.5-flash-lite': [0.3, 2.5], 'gemini-3.8-flash': [1.5, 7.5] },
  variants: ['quick-schema', 'schema', 'text'],
  async open(call) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const { model, key = '', url = 'https://generativelanguage.googleapis.com' } = call;
    return {
      model: createGoogleGenerativeAI({ apiKey: key, baseURL: baseUrl(url, '/v1beta') })(model),
      ...reasoningFor(call),
    };
  },
});
