// Reads keys from the index, each with its translation in one language.
import { listSome, McpInputError, McpNotFoundError } from '../errors.ts';
import type { Translation } from '../formats/format.ts';
import type { Message, Rules } from '../message/message.ts';
import { SourceMessage } from '../message/source-message.ts';
import { type State } from '../repo/bundle.ts';
import { assertChannel } from '../repo/edit-source.ts';
import { readGuid, showGuid } from '../repo/guid.ts';
import type { SourcePlace } from '../repo/layout.ts';
import { asJson, IN_LIST } from './database.ts';
import { messageFrom } from './rows.ts';
import type { Store } from './store.ts';

export interface Unit {
  guid: number;
  place: SourcePlace;
  position: number;
  entryId: string;
  name: string;
  source: Message;
  description: string | undefined;
  rules: Rules;
  locked: boolean;
  group: string | undefined;
  state: State;
  translation: Message | undefined;
  shape: Translation['shape'];
  origin: string | undefined;
  /** The checksum of the source text that the translation was made from, where that is not today's. */
  madeFrom: string | undefined;
  /** Changes when the source, its description or rules, or the translation do. */
  version: string;
}

/** Where a page ended: a source file's path and a position in it. */
export type Position = [path: string, position: number];

/** How many of one source file's keys are in each state. */
export interface Coverage extends Record<State, number> {
  sourceId: number;
  place: SourcePlace;
  /** Keys that are not yet translated and have no description. */
  dueUndescribed: number;
}

type UnitRow = [
  path: string,
  guid: number,
  position: number,
  entry: string,
  name: string,
  text: string,
  isForms: number,
  description: string | null,
  rules: string | null,
  locked: number,
  group: string | null,
  version: string,
  state: State | null,
  translation: string | null,
  translationIsForms: number,
  shape: NonNullable<Translation['shape']> | null,
  origin: string | null,
  madeFrom: string | null,
  targetRules: string | null,
];

/** `Unit.version`, of a key `k` and its translation `t`. */
export const UNIT_VERSION = `k.version || ' ' || ifnull(t.version, '')`;

/** Of a translation `t`. Takes what its origin starts with; an empty text lets missing ones through too. */
export const HAS_ORIGIN = `instr(ifnull(t.origin, ''), ?) = 1`;

const SELECT_UNITS = `
  SELECT s.path, k.guid, k.position, k.entry, k.name, k.text, k.is_forms, k.description, k.rules, k.locked, k.entry_group,
    ${UNIT_VERSION}, t.state, t.text, t.is_forms, t.shape, t.origin, nullif(t.made_from, k.checksum), c.rules
  FROM keys k CROSS JOIN sources s ON s.id = k.source_id
  LEFT JOIN counts c ON c.lang = ? AND c.source_id = k.source_id
  LEFT JOIN translations t ON t.source_id = k.source_id AND t.lang = ? AND t.guid = k.guid`;
/** A page of the usual size, and the row that tells whether there is more. */
const ROWS_PER_READ = 101;

function selectUnits(store: Store, lang: string, condition: string, ...values: unknown[]): Unit[] {
  return store.db.tuples<UnitRow>(`${SELECT_UNITS} WHERE ${condition}`, lang, lang, ...values).map((row) => {
    const [path, guid, position, entryId, name, text, isForms, description, rules, locked, group, version, ...target] =
      row;
    const [state, translation, translationIsForms, shape, origin, madeFrom, targetRules] = target;
    const place = store.head.layout.sources.get(path) as SourcePlace;
    const ofTarget = targetRules ? JSON.parse(targetRules) : lang && place.set.format.targetRules?.(lang);
    return {
      guid,
      place,
      position,
      entryId,
      name,
      source: messageFrom(text, isForms),
      description: description ?? undefined,
      rules: { ...JSON.parse(rules ?? '{}'), ...ofTarget },
      locked: locked === 1,
      group: group ?? undefined,
      state: state ?? 'missing',
      translation: translation === null ? undefined : messageFrom(translation, translationIsForms),
      shape: shape ?? undefined,
      origin: origin ?? undefined,
      madeFrom: madeFrom ?? undefined,
      version,
    };
  });
}

/** From the counters, in path order. */
export function coverageOf(store: Store, lang: string, channelId?: string): Coverage[] {
  assertChannel(store.head.layout, channelId);
  const rows = store.db.tuples<[number, string, number, number, number, number, number]>(
    `SELECT s.id, s.path, s.key_count, ifnull(c.translated, 0), ifnull(c.stale, 0), ifnull(c.invalid, 0), s.undescribed - ifnull(c.done_undescribed, 0)
     FROM sources s LEFT JOIN counts c ON c.lang = ? AND c.source_id = s.id`,
    lang,
  );
  return rows
    .map(([sourceId, path, keys, translated, stale, invalid, dueUndescribed]) => {
      const place = store.head.layout.sources.get(path) as SourcePlace;
      return {
        sourceId,
        place,
        translated,
        stale,
        invalid,
        missing: keys - translated - stale - invalid,
        dueUndescribed,
      };
    })
    .filter(({ place }) => channelId === undefined || place.set.channelId === channelId)
    .sort((a, b) => (a.place.path < b.place.path ? -1 : 1));
}

export const countIn = (coverage: readonly Coverage[], states: readonly State[]): number =>
  coverage.reduce((sum, file) => states.reduce((inner, state) => inner + file[state], sum), 0);

interface Scan {
  after?: Position | undefined;
  origin?: string | undefined;
}

/** The unlocked keys in the given states, in file order, read as they are asked for. */
export function* scanUnits(
  store: Store,
  lang: string,
  coverage: readonly Coverage[],
  states: readonly State[],
  { after = ['', 0], origin = '' }: Scan = {},
): Generator<Unit> {
  const condition = `k.source_id = ? AND k.position > ? AND NOT k.locked AND ifnull(t.state, 'missing') ${IN_LIST}
    AND ${HAS_ORIGIN} ORDER BY k.position LIMIT ${ROWS_PER_READ}`;
  for (const file of coverage) {
    if (file.place.path < after[0] || countIn([file], states) === 0) continue;
    let position: number | undefined = file.place.path === after[0] ? after[1] : 0;
    while (position !== undefined) {
      const units = selectUnits(store, lang, condition, file.sourceId, position, asJson(states), origin);
      yield* units;
      position = units[ROWS_PER_READ - 1]?.position;
    }
  }
}

export const positionOf = ({ place, position }: Unit): Position => [place.path, position];

export const isAfter = (unit: Unit, [path, position]: Position = ['', 0]): boolean =>
  unit.place.path > path || (unit.place.path === path && unit.position > position);

export const inFileOrder = (units: Iterable<Unit>): Unit[] =>
  [...new Map(Array.from(units, (unit) => [unit.guid, unit])).values()].sort((a, b) =>
    isAfter(a, positionOf(b)) ? 1 : -1,
  );

export const unitsByGuid = (store: Store, lang: string, guids: readonly number[]): Unit[] =>
  selectUnits(store, lang, `k.guid ${IN_LIST}`, asJson(guids));

export const unitsOfGroup = (store: Store, lang: string, { place, group }: Unit): Unit[] =>
  selectUnits(
    store,
    lang,
    'k.source_id = (SELECT id FROM sources WHERE path = ?) AND k.entry_group = ? ORDER BY k.position',
    place.path,
    group,
  );

/** Written alone, such a member would leave its array or its set of variants incomplete. */
export const needsItsGroup = (unit: Unit): boolean =>
  unit.group !== undefined && !unit.locked && (unit.state === 'missing' || unit.shape !== undefined);

export const analyse = ({ source, rules, place: { set } }: Unit): SourceMessage =>
  new SourceMessage(source, rules, set.format.syntax(set.channel.options ?? {}));

/** Returns the name by which callers know a key: with its namespace, where the channel has several. */
export function keyNamer(store: Store): (unit: Unit) => string {
  const files = Map.groupBy(store.head.layout.sources.values(), ({ set }) => set.channelId);
  return ({ place, name }) =>
    place.set.format.namespaced && (files.get(place.set.channelId)?.length ?? 0) > 1 ? `${place.name}:${name}` : name;
}

/** The keys that a guid, a name or `namespace:name` stands for. An array's name stands for its items. */
export function matchKey(store: Store, lang: string, key: string, channelId: string | undefined): Unit[] {
  const named = (name: string): Unit[] =>
    selectUnits(
      store,
      lang,
      'k.name = ? OR (k.name > ? AND k.name < ? AND k.entry_group NOT NULL)',
      name,
      `${name}[`,
      `${name}\\`,
    );
  const colon = key.indexOf(':');
  const guid = readGuid(key);
  const attempts = [
    () => (guid === undefined ? [] : unitsByGuid(store, lang, [guid])),
    () => (colon > 0 ? named(key.slice(colon + 1)).filter(({ place }) => place.name === key.slice(0, colon)) : []),
    () => named(key),
  ];
  for (const attempt of attempts) {
    const units = attempt().filter(({ place }) => channelId === undefined || place.set.channelId === channelId);
    if (units.length > 0) return units;
  }
  return [];
}

/** Refuses names that match nothing, and those that match in several places. */
export function resolveKeys(store: Store, lang: string, keys: readonly string[], channelId?: string): Unit[][] {
  assertChannel(store.head.layout, channelId);
  const matches = keys.map((key) => matchKey(store, lang, key, channelId));
  const unknown = keys.filter((_, index) => matches[index]?.length === 0);
  if (unknown.length > 0) {
    throw new McpNotFoundError(`No such key: ${listSome(unknown)}.`, {
      hints: ['read_translations with "search" finds keys; add_key creates one.'],
      details: { unknown },
    });
  }
  matches.forEach((units, index) => {
    const distinct = new Map(units.map((unit) => [`${unit.place.path}\n${unit.group ?? unit.guid}`, unit]));
    if (distinct.size === 1) return;
    const choices = [...distinct.values()].map(({ guid, place }) => `${showGuid(guid)} (${place.path})`);
    throw new McpInputError(`"${keys[index]}" names more than one key.`, {
      hints: [`Give its guid: ${listSome(choices)}.`],
    });
  });
  return matches;
}
