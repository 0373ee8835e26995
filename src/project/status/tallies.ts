// The counters, added up once for each revision.
import { type Head, perStore, type Store } from '../store/store.ts';

export interface Tally {
  translated: number;
  stale: number;
  invalid: number;
  /** Of the translated ones. */
  origins: Map<string, number>;
}

export interface ChannelTally {
  keys: number;
  files: number;
  /** When a source file last changed. */
  modified: number;
  languages: Map<string, Tally>;
}

export const emptyTally = (): Tally => ({ translated: 0, stale: 0, invalid: 0, origins: new Map() });

export const addTo = <Key>(sums: Map<Key, number>, key: Key, count: number): unknown =>
  sums.set(key, (sums.get(key) ?? 0) + count);

function tallyChannels({ db, head: { layout } }: Store): Map<string, ChannelTally> {
  const channels = new Map(
    Object.keys(layout.config.channels).map((id): [string, ChannelTally] => [
      id,
      { keys: 0, files: 0, modified: 0, languages: new Map() },
    ]),
  );
  const bySource = new Map<number, ChannelTally | undefined>();
  const sources = db.tuples<[number, string, number, number]>(
    'SELECT id, path, key_count, created FROM sources LEFT JOIN revisions USING (revision)',
  );
  for (const [id, path, keys, created] of sources) {
    const channel = channels.get(layout.sources.get(path)?.set.channelId ?? '');
    bySource.set(id, channel);
    if (channel)
      Object.assign(channel, {
        keys: channel.keys + keys,
        files: channel.files + 1,
        modified: Math.max(channel.modified, created),
      });
  }
  for (const [id, lang, translated, stale, invalid, origins] of db.tuples<
    [number, string, number, number, number, string]
  >('SELECT source_id, lang, translated, stale, invalid, origins FROM counts')) {
    const languages = bySource.get(id)?.languages;
    const tally = languages?.get(lang) ?? emptyTally();
    languages?.set(lang, tally);
    tally.translated += translated;
    tally.stale += stale;
    tally.invalid += invalid;
    for (const [origin, count] of Object.entries<number>(JSON.parse(origins))) addTo(tally.origins, origin, count);
  }
  return channels;
}

const cacheOf = perStore(() => new WeakMap<Head, Map<string, ChannelTally>>());

export function talliesOf(store: Store): Map<string, ChannelTally> {
  const tallies = cacheOf(store).get(store.head) ?? tallyChannels(store);
  cacheOf(store).set(store.head, tallies);
  return tallies;
}
