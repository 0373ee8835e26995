// A restored project has an `instance` of its own, since a checkout may be ahead of the backup and would take what the
// server lacks for deleted there. Up to the backup's revision it shares its history with those that it came from.
import type { Store } from '../store/store.ts';

/** The last shared revision, by instance. */
export type Lineage = Record<string, number>;

export const lineageOf = ({ db }: Store): Lineage => JSON.parse(db.setting('lineage') ?? '{}');

/** Whether what a checkout last synced is a point in this project's history. */
export const isOwnBase = (
  store: Store,
  { instance = '', revision = 0 }: { instance?: string | undefined; revision?: number | undefined },
): boolean => instance === store.instance || revision <= (lineageOf(store)[instance] ?? -1);
