// Works out what a draft's changes affect, and has that indexed.
import { isDeepStrictEqual } from 'node:util';
import { assertLocaleFileSize, LIMITS, tooLarge } from '../limits.ts';
import { Bundle } from '../repo/bundle.ts';
import type { Config } from '../repo/config.ts';
import { located, readTextFile } from '../repo/files.ts';
import type { Layout, SourcePlace } from '../repo/layout.ts';
import { CONFIG_PATH, notesPath, stampsPath } from '../repo/paths.ts';
import type { Origin } from '../repo/stamps.ts';
import { inBatches } from '../repo/sync-protocol.ts';
import type { Draft } from './draft.ts';
import { Indexer } from './indexer.ts';
import type { Store } from './store.ts';

/** The languages to index in each source file; none stands for its keys and all of them. */
type Affected = Map<SourcePlace, Set<string> | undefined>;

const settingsThatIndex = ({ sourceLang, channels, lockedKeys, waivedChecks, context }: Config): unknown => [
  waivedChecks,
  sourceLang,
  channels,
  lockedKeys,
  context.doNotTranslate,
];

/** Drops what no channel claims any more, and the stamps of deleted sources. */
async function dropUnclaimed(draft: Draft, layout: Layout): Promise<void> {
  for (const path of draft.paths()) {
    const role = layout.roleOf(path);
    if (!role || (role.kind === 'stamps' && !layout.sources.has(role.sourcePath))) await draft.write(path, undefined);
  }
}

function findAffected(draft: Draft, layout: Layout): Affected {
  const affected: Affected = new Map();
  for (const path of draft.changes.keys()) {
    const role = layout.roleOf(path);
    const place = role && role.kind !== 'config' ? layout.sources.get(role.sourcePath) : undefined;
    if (!role || !place) continue;
    if (!('lang' in role)) affected.set(place, undefined);
    else if (!affected.has(place)) affected.set(place, new Set([role.lang]));
    else affected.get(place)?.add(role.lang);
  }
  return affected;
}

/** Nothing reads a file without a source, but a malformed one could never be merged. */
async function checkUnpaired(draft: Draft, layout: Layout): Promise<void> {
  for (const { path } of layout.unpaired.filter((each) => draft.changes.has(each.path))) {
    const role = layout.roleOf(path);
    const text = (await readTextFile(draft, path))?.text ?? '';
    if (role?.kind === 'target') located(path, text, () => role.set.format.outline(text));
  }
}

const pathsRead = (place: SourcePlace, langs: Iterable<string> = place.targets.keys()): string[] => [
  place.path,
  notesPath(place.path),
  ...[...langs].flatMap((lang) => [place.targets.get(lang) ?? '', stampsPath(place.path, lang)]),
];

export interface Reindexed {
  layout: Layout;
  configText: string;
  indexer: Indexer;
}

/** Parses every file that the draft changes, adds the stamps that they lack, and stages the index's changes. */
export async function reindex(store: Store, draft: Draft, outsider: Origin | undefined): Promise<Reindexed> {
  const { head } = draft;
  const hasNewConfig = draft.changes.has(CONFIG_PATH);
  const configText = hasNewConfig ? ((await readTextFile(draft, CONFIG_PATH))?.text ?? '') : head.configText;
  const hasNewPaths = [...draft.changes].some(
    ([path, hash]) => (!hash || !head.manifest.has(path)) && head.layout.roleOf(path)?.kind !== 'stamps',
  );
  const layout = hasNewConfig || hasNewPaths ? store.layoutOf(configText, draft.paths()) : head.layout;
  const rechecks = !isDeepStrictEqual(settingsThatIndex(layout.config), settingsThatIndex(head.layout.config));
  const indexer = new Indexer(store.db, { revision: head.revision + 1, outsider, rechecks });

  if (layout !== head.layout) {
    if (draft.paths().length > LIMITS.projectFiles) throw tooLarge('The project', `${LIMITS.projectFiles} files`);
    await dropUnclaimed(draft, layout);
    await checkUnpaired(draft, layout);
    for (const path of head.layout.sources.keys()) if (!layout.sources.has(path)) indexer.dropSource(path);
  }
  const affected = rechecks
    ? new Map([...layout.sources.values()].map((place) => [place, undefined]))
    : findAffected(draft, layout);

  const hashesOf = ([place, langs]: [SourcePlace, Set<string> | undefined]): string[] =>
    pathsRead(place, langs).flatMap((path) => draft.hashOf(path) ?? []);
  const sizes = store.blobs.sizes([...affected].flatMap(hashesOf));
  for (const [path, hash] of draft.changes)
    if (layout.roleOf(path)?.kind !== 'stamps') assertLocaleFileSize(path, sizes.get(hash ?? '') ?? 0);
  const bytesOf = (work: [SourcePlace, Set<string> | undefined]): number =>
    hashesOf(work).reduce((sum, hash) => sum + (sizes.get(hash) ?? 0), 0);
  for (const batch of inBatches(affected, bytesOf)) {
    // One source with many large translations is read a file at a time.
    if (batch.length > 1) await draft.prefetch(batch.flatMap(([place, langs]) => pathsRead(place, langs)));
    for (const [place, langs] of batch) await indexer.index(await Bundle.open(draft, layout, place), langs);
  }
  return { layout, configText, indexer };
}
