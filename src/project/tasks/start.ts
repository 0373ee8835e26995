import { fromFailure } from '../../errors.ts';
import { contentHash } from '../../repo/files.ts';
import { logTask } from '../events.ts';
import { newScopedId } from '../ids.ts';
import type { Actor, Store } from '../store/store.ts';
import { dispatcherOf, WATCH_MS } from './dispatcher.ts';
import { isActive } from './status.ts';
import { findTask, type Order, saveTask, type Task } from './task.ts';
import { addWork, type Item } from './work.ts';

/** A tool answers with the task's id after this long, well before hosts give up on the call. */
export const TOOL_SECONDS = 20;

/** Not yet stored. `particulars` is all else that makes two calls differ. */
export function newTask(store: Store, order: Order, particulars: unknown, maker: Actor): Task {
  const now = Date.now();
  return {
    ...order,
    id: newScopedId(store.projectId),
    request: contentHash(JSON.stringify([order, particulars, order.scope.kind === 'keys' || maker.memberId])),
    owner: maker.memberId,
    maker,
    status: 'Pending',
    created: now,
    updated: now,
    startRevision: store.head.revision,
    revisions: [],
    counts: { total: 0, answered: 0, translated: 0, reused: 0, failed: 0, skipped: 0, kept: 0 },
    characters: 0,
  };
}

/** The alarm is set first, so that no crash leaves a task that nothing wakes. */
export const watchTasks = (store: Store): Promise<void> => store.host.wakeAt(Date.now() + WATCH_MS);

/** To be called after `watchTasks`. `given` is what the call named: guids, or texts. */
export function startTask(store: Store, task: Task, given: readonly Item[], langs = task.langs): Task {
  store.db.transaction(() => {
    saveTask(store, task);
    for (const lang of langs) addWork(store, task.id, 'unplanned', lang, given);
  });
  logTask(store, 'task.started', task);
  dispatcherOf(store).pump();
  return task;
}

/** The task as it is when it ends or the tool must answer. One that got nowhere is the call's error. */
export async function outcomeOfTask(store: Store, { id }: Task, seconds = TOOL_SECONDS): Promise<Task> {
  const current = (): Task => findTask(store, id) as Task;
  await dispatcherOf(store).waitUntil(() => !isActive(current()), seconds);
  const task = current();
  const failure = task.stop ?? task.fault;
  if (task.status !== 'Failed' || !failure || task.counts.translated + task.counts.reused > 0) return task;
  throw fromFailure({ ...failure, details: { ...failure.details, taskId: id } });
}
