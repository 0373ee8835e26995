// Brings the tables of keys, translations and counts in line with a draft's files. Only rows that differ are written.
import { lineFinder } from '../formats/shared/text-file.ts';
import { LIMITS, tooLarge } from '../limits.ts';
import { type Bundle, type State } from '../repo/bundle.ts';
import { readTextFile } from '../repo/files.ts';
import { type Key } from '../repo/parsed-source.ts';
import { checksum, type Origin } from '../repo/stamps.ts';
import { type Database, jsonColumns } from './database.ts';
import { REMEMBER_KEYS } from './memory.ts';
import { messageColumns } from './rows.ts';
import { Staging, type Value } from './staging.ts';

const LISTED = 'IN (SELECT value->>0 FROM jsonb_each(?))';
const PUT_SOURCE = `INSERT OR REPLACE INTO sources SELECT ${jsonColumns(6)} FROM jsonb_each(?)`;
const PUT_KEYS = `INSERT OR REPLACE INTO keys SELECT ${jsonColumns(13)} FROM jsonb_each(?)`;
const MOVE_KEYS = 'UPDATE keys SET position = moved.value->>1 FROM jsonb_each(?) AS moved WHERE guid = moved.value->>0';
const DROP_KEYS = `DELETE FROM keys WHERE guid ${LISTED}`;
const PUT_TRANSLATIONS = `INSERT OR REPLACE INTO translations SELECT ?, ?, ?, ${jsonColumns(8)} FROM jsonb_each(?)`;
const DROP_TRANSLATIONS = `DELETE FROM translations WHERE source_id = ? AND lang = ? AND guid ${LISTED}`;
const PUT_COUNTS = `INSERT OR REPLACE INTO counts SELECT ${jsonColumns(8)} FROM jsonb_each(?)`;
const DROP_COUNTS = `DELETE FROM counts WHERE source_id = ? AND lang ${LISTED}`;
const DROP_SOURCES = [
  `DELETE FROM keys WHERE source_id ${LISTED}`,
  `DELETE FROM translations WHERE source_id ${LISTED}`,
  `DELETE FROM counts WHERE source_id ${LISTED}`,
  `DELETE FROM sources WHERE id ${LISTED}`,
];
const SKIPS_KEPT = 20;

export interface IndexOptions {
  revision: number;
  /** The origin of a translation that has no stamp. */
  outsider: Origin | undefined;
  /** The settings that checks depend on have changed. */
  rechecks: boolean;
}

/** Which of a source file's own files a revision changes. */
export interface Touched {
  /** The source, or its notes. */
  source: boolean;
  langs: Set<string>;
}

/** One source file's place in the index. */
interface Indexed {
  id: number;
  /** Keys whose translations need checking again although they have not changed themselves. */
  changed: Set<Key>;
}

export class Indexer {
  readonly staging: Staging;
  /** The guids of keys that this revision removes. */
  readonly removedKeys: number[] = [];
  readonly #db: Database;
  readonly #options: IndexOptions;
  #nextSourceId: number;
  #addedKeys = 0;
  #addedTranslations = 0;
  #stored: { keys: number; translations: number } | undefined;

  constructor(db: Database, options: IndexOptions) {
    this.#db = db;
    this.#options = options;
    this.staging = new Staging(db);
    this.#nextSourceId = db.number('SELECT max(id) FROM sources') + 1;
  }

  #sourceId(path: string): number {
    return this.#db.number('SELECT id FROM sources WHERE path = ?', path);
  }

  dropSource(path: string): void {
    const id = this.#sourceId(path);
    const guids = this.#db.tuples<[number]>('SELECT guid FROM keys WHERE source_id = ?', id);
    for (const [guid] of guids) this.removedKeys.push(guid);
    this.#addedKeys -= guids.length;
    this.staging.add(REMEMBER_KEYS, [this.#options.revision], guids);
    for (const statement of DROP_SOURCES) this.staging.add(statement, [], [[id]]);
  }

  async index(bundle: Bundle, { source, langs }: Touched): Promise<void> {
    const id = this.#sourceId(bundle.place.path) || this.#nextSourceId++;
    const indexed: Indexed = { id, changed: new Set() };
    if (source) this.#indexKeys(bundle, indexed);
    const known = source ? this.#db.tuples<[string]>('SELECT lang FROM counts WHERE source_id = ?', id).flat() : [];
    for (const lang of source ? new Set([...known, ...bundle.languages]) : langs) {
      const isUntouched = !langs.has(lang) && known.includes(lang) && !this.#options.rechecks;
      if (!isUntouched || (await this.#feelsEdit(bundle, indexed, lang)))
        await this.#indexLanguage(bundle, indexed, lang);
    }
    this.#assertLimits();
  }

  /** Whether an edit of the source can matter to a language whose own files are as they were. A new key rarely does. */
  async #feelsEdit(bundle: Bundle, { id, changed }: Indexed, lang: string): Promise<boolean> {
    const path = bundle.place.targets.get(lang);
    const file = path && path !== bundle.place.path && (await readTextFile(bundle.files, path));
    if (!file) return true;
    const held = bundle.translationsIn(path, file, lang);
    // A shape is how a translation's build compares with its source's, which a key's version does not cover.
    if (held.some(([key, { shape }]) => shape || changed.has(key))) return true;
    const [[count, shaped] = []] = this.#db.tuples<[number, number]>(
      'SELECT count(*), count(shape) FROM translations WHERE source_id = ? AND lang = ?',
      id,
      lang,
    );
    return count !== held.length || shaped !== 0;
  }

  #indexKeys(bundle: Bundle, { id, changed }: Indexed): void {
    const rows = this.#db.tuples<[number, number, string, string]>(
      'SELECT guid, position, checksum, version FROM keys WHERE source_id = ?',
      id,
    );
    const stored = new Map(rows.map((row) => [row[0], row]));
    const put = [];
    const moved = [];
    const reworded = [];
    let position = 0;
    for (const key of bundle.keys.values()) {
      const guid = bundle.guidOf(key);
      const [, oldPosition, oldChecksum, oldVersion] = stored.get(guid) ?? [];
      stored.delete(guid);
      position++;
      const rules = Object.keys(key.rules).length > 0 ? JSON.stringify(key.rules) : null;
      // A neighbour can change a key's name or group without touching its id.
      const traits = checksum(`${key.name}\n${key.group}\n${rules}`);
      const version = `${key.sourceChecksum} ${key.descriptionChecksum} ${traits} ${Number(key.locked)}`;
      if (version !== oldVersion || this.#options.rechecks) changed.add(key);
      if (oldChecksum && oldChecksum !== key.sourceChecksum) reworded.push([guid]);
      if (version !== oldVersion) {
        const details = [
          key.sourceChecksum,
          key.description ?? null,
          rules,
          Number(key.locked),
          key.group ?? null,
          version,
        ];
        put.push([guid, id, position, key.id, key.name, ...messageColumns(key.message), ...details]);
      } else if (position !== oldPosition) moved.push([guid, position]);
    }
    const removed = [...stored.keys()].map((guid) => [guid]);
    for (const guid of stored.keys()) this.removedKeys.push(guid);
    this.#addedKeys += bundle.keys.size - rows.length;
    this.staging.add(REMEMBER_KEYS, [this.#options.revision], [...removed, ...reworded]);
    this.staging.add(DROP_KEYS, [], removed);
    this.staging.add(PUT_KEYS, [], put);
    this.staging.add(MOVE_KEYS, [], moved);

    const open = [...bundle.keys.values()].filter(({ locked }) => !locked);
    const lineAt = lineFinder(bundle.file.text);
    const skipped = bundle.source.skipped
      .slice(0, SKIPS_KEPT)
      .map(({ offset, reason }) => `Line ${lineAt(offset)}: ${reason}`);
    const undescribed = open.filter(({ description }) => !description).length;
    const source = [id, bundle.place.path, open.length, undescribed, JSON.stringify(skipped), this.#options.revision];
    this.staging.add(PUT_SOURCE, [], [source]);
  }

  async #indexLanguage(bundle: Bundle, { id, changed }: Indexed, lang: string): Promise<void> {
    const exists = bundle.languages.includes(lang);
    const target = await bundle.target(lang, this.#options.outsider);
    if (!exists) target.translations.clear();
    await bundle.saveStamps(target);

    const rows = this.#db.tuples<[number, State, string]>(
      'SELECT guid, state, version FROM translations WHERE source_id = ? AND lang = ?',
      id,
      lang,
    );
    const stored = new Map(rows.map((row) => [row[0], row]));
    const rules = target.rules ? JSON.stringify(target.rules) : null;
    const [[oldRules] = []] = this.#db.tuples<[string | null]>(
      'SELECT rules FROM counts WHERE lang = ? AND source_id = ?',
      lang,
      id,
    );
    const counts = { missing: 0, translated: 0, stale: 0, invalid: 0, doneUndescribed: 0 };
    const origins = new Map<Origin, number>();
    const put: [guid: number, ...Value[]][] = [];
    for (const stamped of target.translations.values()) {
      const { key, translation, stamp } = stamped;
      const guid = bundle.guidOf(key);
      const [, oldState, oldVersion] = stored.get(guid) ?? [];
      stored.delete(guid);
      const marks = `${translation.isUnused ? '!' : ''}${translation.needsReview ? '?' : ''}`;
      const version = `${stamp.text} ${stamp.source} ${stamp.description} ${stamp.origin[0]}${translation.shape ?? ''}${marks}`;
      const state =
        oldState && version === oldVersion && !changed.has(key) && rules === oldRules
          ? oldState
          : bundle.stateOf(stamped, target);
      if (state !== oldState || version !== oldVersion) {
        put.push([
          guid,
          ...messageColumns(translation.message),
          translation.shape ?? null,
          state,
          stamp.origin,
          stamp.source,
          version,
        ]);
      }
      if (key.locked) continue;
      counts[state]++;
      if (state !== 'translated') continue;
      origins.set(stamp.origin, (origins.get(stamp.origin) ?? 0) + 1);
      if (!key.description) counts.doneUndescribed++;
    }
    this.#addedTranslations += target.translations.size - rows.length;
    this.staging.add(
      DROP_TRANSLATIONS,
      [id, lang],
      Array.from(stored.keys(), (guid) => [guid]),
    );
    // In the table's own order, SQLite fills one page after another.
    put.sort((a, b) => a[0] - b[0]);
    this.staging.add(PUT_TRANSLATIONS, [id, lang, this.#options.revision], put);
    if (exists)
      this.staging.add(
        PUT_COUNTS,
        [],
        [
          [
            lang,
            id,
            counts.translated,
            counts.stale,
            counts.invalid,
            counts.doneUndescribed,
            JSON.stringify(Object.fromEntries(origins)),
            rules,
          ],
        ],
      );
    else this.staging.add(DROP_COUNTS, [id], [[lang]]);
  }

  #assertLimits(): void {
    if (this.#addedKeys <= 0 && this.#addedTranslations <= 0) return;
    this.#stored ??= {
      keys: this.#db.number('SELECT sum(key_count) FROM sources'),
      translations: this.#db.number('SELECT sum(translated + stale + invalid) FROM counts'),
    };
    const refusal = (limit: string): Error =>
      tooLarge('The project', limit, 'Split its channels over several projects.');
    if (this.#stored.keys + this.#addedKeys > LIMITS.projectKeys) throw refusal(`${LIMITS.projectKeys} keys`);
    if (this.#stored.translations + this.#addedTranslations > LIMITS.projectTranslations)
      throw refusal(`${LIMITS.projectTranslations} translations`);
  }
}
