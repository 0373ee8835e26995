import type { Term } from '../../checks/glossary.ts';
import { listSome, McpInputError } from '../../errors.ts';
import { readGlossaryFile } from '../../exchange/glossary-file.ts';
import { LIMITS, tooLarge } from '../../limits.ts';
import { baseLanguage, findLanguage, resolveLanguage } from '../../message/languages.ts';
import { shortList } from '../../paging.ts';
import { checksum } from '../../repo/stamps.ts';
import { inBatches } from '../../repo/sync-protocol.ts';
import { asJson, jsonColumns } from '../store/database.ts';
import type { Store } from '../store/store.ts';
import { allSets, describeSet, findSet, type GlossarySet, loadSet, termsOf } from './sets.ts';

export interface GlossaryUpdate {
  setId?: string | undefined;
  sourceLang?: string | undefined;
  targetLang?: string | undefined;
  entries?: Partial<Term>[] | undefined;
  file?: { name: string; bytes: Uint8Array } | undefined;
  remove?: string[] | undefined;
  active?: boolean | undefined;
  deleteSet?: boolean | undefined;
}

export type GlossaryUpdated = Omit<GlossarySet, 'version'> & {
  projectId: string;
  written: number;
  removed: number;
  /** What `remove` named but the set did not have, and what a file had but could not be used. */
  unknown?: string[] | undefined;
  skipped?: string[] | undefined;
  deleted?: true;
};

const TERM_CHARACTERS = 200;
const NOTE_CHARACTERS = 1000;
const FORBIDDEN_EVERYWHERE = 500;

/** Entries of one slot replace each other: a term has one verdict, and any number of forbidden translations. */
const slotOf = ({ source, target, kind }: Term): string =>
  (kind === 'forbidden' ? `${source}\n${target}` : source).toLowerCase();

function toTerm(entry: Partial<Term>): Term {
  const [source = '', target = ''] = [entry.source, entry.target].map((text) =>
    text?.normalize().replace(/\s+/g, ' ').trim(),
  );
  const kind = entry.kind ?? 'required';
  const lacking = !source && kind !== 'forbidden' ? 'source' : !target && kind !== 'do-not-translate' && 'target';
  if (lacking)
    throw new McpInputError(`The ${kind} term "${source || target}" has no ${lacking}.`, {
      hints: [
        'A required term has a source and a target, a forbidden one a target, and a do-not-translate one a source.',
      ],
    });
  if (Math.max(source.length, target.length) > TERM_CHARACTERS)
    throw tooLarge(`The term "${(source || target).slice(0, 30)}..."`, `${TERM_CHARACTERS} characters`);
  if ((entry.note?.length ?? 0) > NOTE_CHARACTERS)
    throw tooLarge(`The note on "${source || target}"`, `${NOTE_CHARACTERS} characters`);
  return { source, target: kind === 'do-not-translate' ? '' : target, kind, note: entry.note?.trim() || undefined };
}

function setFor(
  store: Store,
  { setId }: GlossaryUpdate,
  sourceLang: string | undefined,
  targetLang: string | undefined,
): GlossarySet {
  const source = sourceLang ?? store.head.layout.config.sourceLang;
  const name = setId ?? `${source}-${targetLang ?? 'all'}`;
  const set = findSet(store, name);
  if (!set && allSets(store).length === LIMITS.glossarySets)
    throw tooLarge('The project', `${LIMITS.glossarySets} glossary sets`);
  if (!set) return { setId: name, sourceLang: source, targetLang, active: true, entryCount: 0, version: '' };
  const isOfPair =
    baseLanguage(sourceLang ?? set.sourceLang) === baseLanguage(set.sourceLang) &&
    (targetLang ?? set.targetLang) === set.targetLang;
  if (isOfPair) return set;
  throw new McpInputError(
    `The set "${set.setId}" is for ${set.sourceLang} into ${set.targetLang ?? 'every language'}.`,
    {
      hints: ['Give another setId for another pair of languages.'],
    },
  );
}

/** The set's entries after the change. What is said now replaces what contradicts it. */
function merge(
  old: readonly Term[],
  given: readonly Term[],
  remove: readonly string[],
): { terms: Term[]; removed: Term[] } {
  const names = new Set(remove.map((name) => name.trim().toLowerCase()));
  const isNamed = ({ source, target, kind }: Term): boolean =>
    names.has(source.toLowerCase()) || (kind === 'forbidden' && names.has(target.toLowerCase()));
  const pairOf = ({ source, target }: Term): string => `${source}\n${target}`.toLowerCase();
  const [slots, pairs] = [new Set(given.map(slotOf)), new Set(given.map(pairOf))];
  const kept = old.filter((term) => !isNamed(term) && !slots.has(slotOf(term)) && !pairs.has(pairOf(term)));
  return {
    terms: [...kept, ...new Map(given.map((term) => [pairOf(term), term])).values()],
    removed: old.filter(isNamed),
  };
}

function save(store: Store, set: GlossarySet, old: readonly Term[], terms: readonly Term[]): GlossarySet {
  const { db } = store;
  const [before, after] = [new Set(old), new Set(terms)];
  const rowsOf = (some: readonly Term[]): Iterable<string> =>
    inBatches(some, () => 1, 1000)
      .values()
      .map((batch) => asJson(batch.map((term) => [slotOf(term), term.target, term.source, term.kind, term.note])));
  return db.transaction(() => {
    for (const rows of rowsOf(old.filter((term) => !after.has(term))))
      db.run(
        `DELETE FROM terms WHERE set_id = ? AND (slot, target) IN (SELECT ${jsonColumns(2)} FROM json_each(?))`,
        set.setId,
        rows,
      );
    for (const rows of rowsOf(terms.filter((term) => !before.has(term))))
      db.run(`INSERT OR REPLACE INTO terms SELECT ?, ${jsonColumns(5)} FROM json_each(?)`, set.setId, rows);
    const sums = terms.map(({ source, target, kind, note }) => checksum(JSON.stringify([source, target, kind, note])));
    const saved = { ...set, entryCount: terms.length, version: checksum(sums.sort().join()) };
    db.run('INSERT OR REPLACE INTO glossaries VALUES (?, ?)', set.setId, JSON.stringify(saved));
    return saved;
  });
}

function deleteSet(store: Store, setId: string | undefined): GlossaryUpdated {
  if (!setId) throw new McpInputError('deleteSet needs a setId.');
  const set = loadSet(store, setId);
  store.db.transaction(() => {
    store.db.run('DELETE FROM terms WHERE set_id = ?', set.setId);
    store.db.run('DELETE FROM glossaries WHERE id = ?', set.setId);
  });
  return {
    projectId: store.projectId,
    ...describeSet(set),
    entryCount: 0,
    written: 0,
    removed: set.entryCount,
    deleted: true,
  };
}

export function updateGlossary(store: Store, request: GlossaryUpdate): GlossaryUpdated {
  if (request.deleteSet) return deleteSet(store, request.setId);
  const { setId, file, entries = [], remove = [] } = request;
  const ownTag = (text: string | undefined): string | undefined =>
    text && (findLanguage(text, store.languages()) ?? resolveLanguage(text));
  const present =
    setId && (file || entries.length > 0 || request.targetLang ? findSet(store, setId) : loadSet(store, setId));
  const [sourceLang, namedTarget] = [request.sourceLang, request.targetLang].map(ownTag);
  const wanted = {
    sourceLang: sourceLang ?? (present ? present.sourceLang : store.head.layout.config.sourceLang),
    targetLang: namedTarget ?? (present ? present.targetLang : undefined),
  };
  const read = file && readGlossaryFile(file.name, file.bytes, wanted);
  const inFile =
    read?.targetLang &&
    (store.languages().find((lang) => lang === read.targetLang) ??
      store.languages().find((lang) => lang === baseLanguage(read.targetLang ?? '')) ??
      read.targetLang);
  const set = setFor(store, request, sourceLang, wanted.targetLang ?? inFile);
  const given = [...(read?.entries ?? []), ...entries].map(toTerm);
  const translated = given.filter(({ kind }) => kind === 'required').map(({ source }) => source);
  if (!set.targetLang && translated.length > 0)
    throw new McpInputError(`Give targetLang: the translations of ${listSome(translated, 3)} are for one language.`, {
      hints: [
        'A set without targetLang holds names that stay as they are, and words that are forbidden, in every language.',
      ],
    });

  const old = termsOf(store, set);
  const { terms, removed } = merge(old, given, remove);
  const total = allSets(store).reduce((sum, { entryCount }) => sum + entryCount, terms.length - old.length);
  if (total > LIMITS.glossaryTerms) throw tooLarge("The project's glossary", `${LIMITS.glossaryTerms} terms`);
  if (terms.filter(({ source }) => !source).length > FORBIDDEN_EVERYWHERE)
    throw tooLarge('The set', `${FORBIDDEN_EVERYWHERE} forbidden terms without a source, which every request repeats`);
  const gone = new Set(removed.flatMap(({ source, target }) => [source.toLowerCase(), target.toLowerCase()]));
  const unknown = remove.filter((name) => !gone.has(name.trim().toLowerCase()));
  return {
    projectId: store.projectId,
    ...describeSet(save(store, { ...set, active: request.active ?? set.active }, old, terms)),
    written: given.length,
    removed: removed.length,
    unknown: unknown.length > 0 ? shortList(unknown) : undefined,
    skipped: read?.skipped.length ? shortList(read.skipped) : undefined,
  };
}
