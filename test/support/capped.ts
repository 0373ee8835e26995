// A server with its heap capped as in the benchmarks. Work that outgrows the cap ends it, and so fails the test.
import { afterAll, beforeAll, expect } from 'vitest';
import { answer, marked } from './client.ts';
import { scratchFolder } from './folder.ts';
import { createProject, json } from './project.ts';
import { startServer } from './server.ts';

/** It leaves the rest of a Worker's 128 MB for buffers. */
const HEAP_MB = 96;

export const startCappedServer = () =>
  startServer(scratchFolder(), { MINIFLARE_WORKERD_V8_FLAGS: `--max-old-space-size=${HEAP_MB}` });

export const keysOf = (count, text = 'x') =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, text]));

/** One capped server for a test file. `refuses` gives a new project to what must go over a limit. */
export function useLimits() {
  let server;
  beforeAll(async () => (server = await startCappedServer()));
  afterAll(() => server.stop());
  return async function refuses(limit, overLimit) {
    const files = { 'locales/en/app.json': json({ a: 'A', b: 'B' }), 'locales/de/app.json': json({ a: 'Ah' }) };
    const project = await createProject(files, [], server);
    const before = await project.call('inspect_project');
    const failure = await overLimit(project, server);
    expect(failure).toMatchObject({ code: 'TOO_LARGE', message: expect.stringContaining(`limit of ${limit}`) });

    expect(await project.call('inspect_project')).toMatchObject({ keyCount: 2, locales: before.locales });
    const { planId, items } = await project.plan('de');
    await project.call('apply_translations', {
      planId,
      translations: items.map((item) => answer(item.id, marked(item))),
    });
    expect(JSON.parse(await project.text('locales/de/app.json'))).toEqual({ a: 'Ah', b: 'B ёж' });
  };
}
