import { listSome, McpInputError } from '../../errors.ts';
import { parseConfig } from '../../repo/config.ts';
import { contentHash } from '../../repo/files.ts';
import { Layout } from '../../repo/layout.ts';
import { mergeConfig } from '../../repo/merge-config.ts';
import { mergeFiles, syncConflictError } from '../../repo/merge-files.ts';
import { CONFIG_PATH } from '../../repo/paths.ts';
import {
  inBatches,
  type PushRequest,
  type PushResult,
  type SyncBase,
  type SyncState,
} from '../../repo/sync-protocol.ts';
import { isOwnBase } from '../backup/lineage.ts';
import { withoutStamps } from '../history/revisions.ts';
import { skippedIn } from '../keys/read.ts';
import { dropUsage, usageVersion } from '../keys/usage.ts';
import { commit } from '../store/commit.ts';
import { asJson } from '../store/database.ts';
import type { Actor, Store } from '../store/store.ts';

function lastPushed(store: Store): Pick<SyncBase, 'config' | 'files'> {
  const files = store.db.tuples<[string, string]>('SELECT path, pushed FROM received WHERE pushed NOT NULL');
  return { config: store.db.setting('pushedConfig') ?? '', files: Object.fromEntries(files) };
}

/** The hashes that each path has had after `revision` or, given none, after it was last pushed. */
function versionsSince(store: Store, revision: number | undefined): Map<string, string[]> {
  const rows = store.db.tuples<[string, string]>(
    `SELECT c.path, c.after FROM changes c LEFT JOIN received r ON r.path = c.path
     WHERE c.revision > ifnull(?1, 0) AND c.revision > ifnull(?1, ifnull(r.pushed_revision, 0)) AND c.after NOT NULL ORDER BY c.revision`,
    revision ?? null,
  );
  return new Map(
    Array.from(
      Map.groupBy(rows, ([path]) => path),
      ([path, versions]) => [path, versions.map(([, hash]) => hash)],
    ),
  );
}

export function syncState(
  store: Store,
  base: { instance?: string | undefined; revision?: number | undefined },
): SyncState {
  const { revision, manifest, configText } = store.head;
  const { instance } = store;
  const hasBase = isOwnBase(store, base);
  const sizes = store.blobs.sizes(manifest.values());
  const files = [...manifest]
    .filter(([path]) => path !== CONFIG_PATH)
    .map(([path, hash]) => [path, { hash, size: sizes.get(hash) ?? 0 }]);
  return {
    instance,
    revision,
    config: configText,
    files: Object.fromEntries(files),
    pushed: hasBase ? undefined : lastPushed(store),
    earlier: Object.fromEntries(versionsSince(store, hasBase ? base.revision : undefined)),
  };
}

export const missingBlobs = (store: Store, hashes: string[]): string[] => store.blobs.missing(hashes);

/** Contents are named by the server's own hash of them, whatever the sender claims. */
export const putBlobs = (store: Store, blobs: Uint8Array[]): Promise<void> =>
  store.blobs.put(new Map(blobs.map((bytes) => [contentHash(bytes), bytes])));

/** Answers with one batch; the caller asks again for the rest. */
export function getBlobs(store: Store, hashes: string[]): Promise<Map<string, Uint8Array>> {
  const sizes = store.blobs.sizes(hashes);
  return store.blobs.getAll(inBatches(hashes, (hash) => sizes.get(hash) ?? 0)[0] ?? []);
}

/** Merges a checkout's changes into the project. Its blobs have been sent before. */
export function push(store: Store, request: PushRequest, actor: Actor): Promise<PushResult> {
  return commit(store, { kind: 'push', actor }, async (draft) => {
    const { head } = draft;
    const own = request.base && isOwnBase(store, request.base) ? request.base : undefined;
    const { config: baseConfig, files: baseFiles } = own ?? lastPushed(store);
    const base = new Map(Object.entries(baseFiles));
    const local = new Map(Object.entries(request.files));
    const paths = [...new Set([...local.keys(), ...base.keys()])].filter((path) => local.get(path) !== base.get(path));

    const localConfig = parseConfig(request.config);
    const layout = new Layout(localConfig, local.keys());
    const strays = paths.filter((path) => path === CONFIG_PATH || (local.has(path) && !layout.roleOf(path)));
    if (strays.length > 0)
      throw new McpInputError(`These files are in no channel of ${CONFIG_PATH}: ${listSome(strays)}.`);
    const sent = paths.flatMap((path) => local.get(path) ?? []);
    if (store.blobs.missing(sent).length > 0)
      throw new McpInputError('The contents of some files were not sent.', { retryable: true, hints: ['Push again.'] });

    const { prefer } = request;
    const serverConfig = head.configText ? { ...head.layout.config, project: localConfig.project } : localConfig;
    const settings = mergeConfig(
      baseConfig && head.configText ? parseConfig(baseConfig) : undefined,
      localConfig,
      serverConfig,
      prefer,
    );
    const earlier = versionsSince(store, own?.revision);
    const inFiles = await mergeFiles({
      layout,
      paths,
      base,
      local,
      server: head.manifest,
      earlier,
      prefer,
      read: store.blobs.get,
      accept: draft.write,
    });
    const conflicts = [...settings.conflicts, ...inFiles];
    if (conflicts.length > 0 && !prefer) throw syncConflictError(conflicts);
    if (request.config !== baseConfig || !head.configText) await draft.writeConfig(settings.config, request.config);

    const changed = withoutStamps(draft.changes.keys());
    return {
      summary: changed.length > 0 ? `Pushed ${listSome(changed, 3)}` : 'Pushed stamps',
      answer: ({ revision, files }) => {
        // Only what this checkout changed counts as pushed: files that it pulled may not be in git yet.
        store.db.run(
          'INSERT OR REPLACE INTO received SELECT value->>0, value->>1, ?, value->>1 FROM json_each(?)',
          revision,
          asJson(paths.map((path) => [path, local.get(path)])),
        );
        store.blobs.keep(sent);
        if (request.config !== baseConfig) store.db.setSetting('pushedConfig', request.config);
        const { manifest, configText } = store.head;
        const differing = [...manifest.keys(), ...local.keys()].filter((path) =>
          path === CONFIG_PATH ? configText !== request.config : manifest.get(path) !== local.get(path),
        );
        const usage = usageVersion(store);
        if (usage === undefined) dropUsage(store);
        return {
          instance: store.instance,
          revision,
          files,
          overridden: conflicts,
          skipped: skippedIn(store),
          isBehind: differing.length > 0,
          lacksFiles: withoutStamps(differing).length > 0,
          usage,
        };
      },
    };
  });
}
