import { listSome, McpToolError } from '../errors.ts';
import { encodeFile } from '../formats/shared/text-file.ts';
import { editConfig, parseConfig } from '../repo/config.ts';
import { contentHash, type Manifest, toTextFile } from '../repo/files.ts';
import { Layout } from '../repo/layout.ts';
import { mergeConfig } from '../repo/merge-config.ts';
import { baseOf, type Conflict, mergeFiles, syncConflictError } from '../repo/merge-files.ts';
import type { Side } from '../repo/merge-text.ts';
import { CONFIG_PATH, isStampsPath, STATE_FOLDER } from '../repo/paths.ts';
import { inBatches, type SyncBase, type SyncState } from '../repo/sync-protocol.ts';
import type { Checkout } from './checkout.ts';
import { progress } from './output.ts';
import type { Remote } from './remote.ts';
import { loadBase, stageMergeRule, stageRecord } from './sync-record.ts';

export interface PullResult {
  revision: number;
  files: string[];
  deleted: string[];
  /** Deleted in this checkout, and left so. */
  keptDeleted: string[];
  /** In channels that the server has and this checkout's settings lack. */
  skipped: string[];
  overridden: Conflict[];
}

/** The local settings alone decide what may be written. A path that not even the server's own explain ends the pull. */
function admit(checkout: Checkout, state: SyncState): { server: Map<string, string>; skipped: string[] } {
  const outside = Object.keys(state.files).filter((path) => path === CONFIG_PATH || !checkout.layout.roleOf(path));
  const serverLayout = outside.length > 0 ? new Layout(parseConfig(state.config)) : undefined;
  const strange = outside.filter((path) => path === CONFIG_PATH || !serverLayout?.roleOf(path));
  if (strange.length > 0) {
    throw new McpToolError(
      `The server sent paths outside the channels of ${CONFIG_PATH}: ${listSome(strange)}. No file was changed.`,
      { details: { paths: strange } },
    );
  }
  const server = new Map(Object.entries(state.files).map(([path, { hash }]) => [path, hash]));
  for (const path of outside) server.delete(path);
  return { server, skipped: outside.filter((path) => !path.startsWith(STATE_FOLDER)) };
}

/** Takes the server's context and languages, and nothing else. Returns the new base of the settings. */
async function pullConfig(
  checkout: Checkout,
  baseText: string,
  serverText: string,
  prefer: Side | undefined,
): Promise<{ base: string; conflicts: Conflict[] }> {
  if (!serverText || serverText === baseText) return { base: baseText, conflicts: [] };
  const base = parseConfig(baseText);
  const { context, languages } = parseConfig(serverText);
  const server = { ...base, context, languages };
  const { config, conflicts } = mergeConfig(base, checkout.config, server, prefer);
  const text = editConfig(checkout.configText, config);
  const saved = checkout.readSaved(CONFIG_PATH);
  if (saved && text !== checkout.configText)
    await checkout.write(CONFIG_PATH, encodeFile({ ...toTextFile(CONFIG_PATH, saved), text }));
  return { base: editConfig(baseText, server), conflicts };
}

async function downloadAll(
  remote: Remote,
  state: SyncState,
  hashes: ReadonlySet<string>,
): Promise<Map<string, Uint8Array>> {
  const sizes = new Map(Object.values(state.files).map(({ hash, size }) => [hash, size]));
  const blobs = new Map<string, Uint8Array>();
  for (const batch of inBatches(hashes, (hash) => sizes.get(hash) ?? 0)) {
    progress(`Fetching files: ${blobs.size} of ${hashes.size}`);
    for (const [hash, bytes] of await remote.download(batch)) blobs.set(hash, bytes);
  }
  return blobs;
}

/** In a fresh clone, or a folder with no locale files, a missing file is one to bring and not one that was deleted. */
function baseFiles(own: SyncBase | undefined, state: SyncState, local: Manifest): Manifest {
  const isBare = [...local.keys()].every((path) => path.startsWith(STATE_FOLDER));
  const files = Object.entries((own ?? state.pushed)?.files ?? {});
  return new Map(own && !isBare ? files : files.filter(([path]) => local.has(path)));
}

/** Without `remembersBefore`, discarding the pull's changes deletes them on the server at the next push. */
export async function pull(
  checkout: Checkout,
  remote: Remote,
  prefer: Side | undefined,
  { remembersBefore = true } = {},
): Promise<PullResult> {
  const recorded = loadBase(checkout, remote);
  const query = new URLSearchParams(recorded && { instance: recorded.instance, revision: String(recorded.revision) });
  const state = await remote.call<SyncState>(`state?${query.toString()}`);
  const own = state.pushed ? undefined : recorded;
  const { server, skipped } = admit(checkout, state);
  const local = checkout.manifest([...server.keys(), ...Object.keys((own ?? state.pushed)?.files ?? {})]);
  const base = baseFiles(own, state, local);
  const earlier = new Map(Object.entries(state.earlier));

  const changedThere = [...server].filter(
    ([path, hash]) => hash !== local.get(path) && hash !== baseOf({ base, local, earlier }, path),
  );
  const blobs = await downloadAll(remote, state, new Set(changedThere.map(([, hash]) => hash)));
  const localPaths = new Map(Array.from(local, ([path, hash]) => [hash, path]));
  const read = async (hash: string): Promise<Uint8Array> => {
    const path = localPaths.get(hash);
    return (
      blobs.get(hash) ??
      (path === undefined ? undefined : checkout.readSaved(path)) ??
      (await remote.download([hash])).get(hash) ??
      new Uint8Array()
    );
  };
  const accept = async (path: string, content: string | Uint8Array | undefined): Promise<void> => {
    const hash = typeof content === 'object' ? contentHash(content) : content;
    if (hash !== local.get(path))
      await checkout.write(path, typeof content === 'string' ? await read(content) : content);
  };
  const paths = new Set([...server.keys(), ...local.keys()]);
  const inFiles = await mergeFiles({
    layout: checkout.layout,
    paths,
    base,
    local,
    server,
    earlier,
    prefer,
    read,
    accept,
  });
  const baseConfig =
    (own ?? state.pushed)?.config ||
    editConfig(checkout.configText, { ...checkout.config, context: {}, languages: [] });
  const settings = await pullConfig(checkout, baseConfig, state.config, prefer);
  const conflicts = [...settings.conflicts, ...inFiles];
  if (conflicts.length > 0 && !prefer) throw syncConflictError(conflicts);

  const written = [...checkout.pending].filter(([path]) => !isStampsPath(path));
  const keptDeleted = [...server.keys()].filter(
    (path) => !local.has(path) && !checkout.pending.has(path) && !path.startsWith(STATE_FOLDER),
  );
  const replaced = Object.fromEntries([...local].filter(([path]) => checkout.pending.has(path)));
  const { instance, revision } = state;
  const before = { instance, revision: own?.revision ?? 0, config: baseConfig, files: Object.fromEntries(base) };
  const after = { instance, revision, config: settings.base, files: Object.fromEntries(server) };
  if (checkout.pending.size > 0 || revision !== own?.revision) {
    await stageMergeRule(checkout);
    await stageRecord(checkout, remote, {
      base: after,
      beforePull: remembersBefore ? { base: before, replaced } : undefined,
    });
    progress('Writing files');
    checkout.save();
  }
  const named = (exists: boolean): string[] =>
    written
      .filter(([, bytes]) => !!bytes === exists)
      .map(([path]) => path)
      .sort();
  return { revision, files: named(true), deleted: named(false), keptDeleted, skipped, overridden: conflicts };
}
