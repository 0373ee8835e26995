import type { Provider } from './provider.ts';

/** Every provider gets only what the translation memory has left open. This one leaves it open. */
export const memory: Provider = {
  id: 'memory',
  kind: 'offline',
  needs: 'nothing',
  batch: { texts: 500, characters: 40_000 },
  concurrency: 1,
  quality: 70,
  price: () => 0,
  translate: async () => [],
};
