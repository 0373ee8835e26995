import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { onTestFinished } from 'vitest';
import { connect } from './client.ts';
import { ROOT } from './server.ts';

/** The built Worker with a stand-in for its AI binding. `run` is the source of that method. */
export async function connectWithAi(run) {
  const script = `import { WorkerEntrypoint } from 'cloudflare:workers';
    export default class extends WorkerEntrypoint { ${run} }`;
  const common = { compatibilityDate: '2026-12-01', compatibilityFlags: ['enable_abortsignal_rpc'] };
  const dist = resolve(ROOT, 'dist');
  const wasm = readdirSync(dist).filter((name) => name.endsWith('.wasm'));
  const worker = {
    ...common,
    name: 'wordferry',
    modulesRoot: dist,
    modules: [
      ...['worker.js', 'index.js'].map((name) => ({ type: 'ESModule', path: resolve(dist, name) })),
      ...wasm.map((name) => ({ type: 'CompiledWasm', path: resolve(dist, name) })),
    ],
    bindings: { WORDFERRY_OWNER_KEY: 'owner' },
    durableObjects: Object.fromEntries(
      ['Team', 'Project', 'Runner'].map((className) => [className.toUpperCase(), { className, useSQLite: true }]),
    ),
    r2Buckets: ['FILES'],
    serviceBindings: { AI: 'ai' },
  };
  const workers = [worker, { ...common, name: 'ai', modules: true, script }];
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      handleStructuredLogs: ({ level, message }) => level === 'error' && console.error(message),
      host: '127.0.0.1',
      port: 0,
      cf: false,
      workers,
    }),
  );
  onTestFinished(() => miniflare.dispose());
  return connect({ origin: (await miniflare.ready).origin, key: 'owner' });
}
