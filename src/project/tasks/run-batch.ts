import { endpointOf } from '../../providers/engine.ts';
import { contentHash } from '../../repo/files.ts';
import type { Outcome } from '../../translate/batch.ts';
import { translateBatch } from '../../translate/pipeline.ts';
import { perStore, type Store } from '../store/store.ts';
import { prepareBatch, providerOf, storeOutcome } from './batches.ts';
import { FREE, purseOf } from './purse.ts';
import type { Task } from './task.ts';
import type { Work } from './work.ts';

/** The request variant that each endpoint is known to accept. */
const variantsOf = perStore(() => new Map<string, string>());

/** Has one row of work translated, and stores the outcome. `stopAfter` may find in it a reason to send no more. */
export async function runBatch(
  store: Store,
  task: Task,
  work: Work,
  signal: AbortSignal,
  stopAfter: (outcome: Outcome) => Outcome['stop'],
): Promise<void> {
  const { host } = store;
  const provider = providerOf(store, task);
  const isOffline = provider.kind === 'offline';
  const known = variantsOf(store);
  const endpoint = contentHash(JSON.stringify([task.engine, endpointOf(host.settings, provider).url]));
  const variant = provider.variants && (known.get(endpoint) ?? (await host.variant(endpoint)));
  if (variant && !known.has(endpoint)) known.set(endpoint, variant);
  const prepared = await prepareBatch(store, task, work.lang, work.items);
  const batch = { ...prepared.batch, variant };
  const outcome = await (isOffline
    ? translateBatch(batch, { settings: host.settings, purse: FREE, signal })
    : host.run(batch, purseOf(store, task), signal));
  storeOutcome(store, task, work, prepared, { ...outcome, stop: outcome.stop ?? stopAfter(outcome) });
  if (!outcome.variant || outcome.variant === known.get(endpoint)) return;
  known.set(endpoint, outcome.variant);
  await host.variant(endpoint, outcome.variant);
}
