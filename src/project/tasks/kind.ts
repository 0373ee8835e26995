import type { Segment } from '../../translate/batch.ts';
import type { Store } from '../store.ts';
import type { Task } from './task.ts';
import type { Entry, Item, Planned, Sent, Work } from './work.ts';

export interface Loaded extends Sent {
  segment: Segment;
  /** Its own translation is to be made anew, so memory must not hand it back. */
  isRedone?: boolean;
}

/** Where a task's messages come from, and where their translations go. */
export interface TaskKind {
  /** `given` is what the call named. `inputs` is as for `Work`. */
  plan(store: Store, task: Task, lang: string, given: Item[], inputs: string): { planned: Planned[]; kept: number };
  /** The items as they are now. Those that cannot be translated any more come back settled. */
  load(store: Store, task: Task, lang: string, items: Item[], inputs: string): { loaded: Loaded[]; settled: Entry[] };
  /** Writes the batches that `take` gives once it is the task's turn, and marks them done in the same transaction. */
  write(store: Store, task: Task, take: () => Promise<Work<Entry>[]>): Promise<void>;
}
