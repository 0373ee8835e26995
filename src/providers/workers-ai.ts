import { defineLlm, MAX_OUTPUT_TOKENS } from './llm.ts';

export const workersAi = defineLlm({
  id: 'workers-ai',
  needs: 'binding',
  defaultModel: '@cf/google/gemma-4-26b-a4b-it',
  prices: { '@cf/google/gemma-4-26b-a4b-it': [0.1, 0.3] },
  // Its models disagree on the shape of a schema, and the binding does not say which error was about that.
  variants: ['quick-text', 'text'],
  async open({ model, variant, binding }) {
    const { createWorkersAI } = await import('workers-ai-provider');
    const settings = variant.startsWith('quick') ? { chat_template_kwargs: { enable_thinking: false } } : {};
    return { model: createWorkersAI({ binding: binding as Ai })(model, settings), maxOutputTokens: MAX_OUTPUT_TOKENS };
  },
});
