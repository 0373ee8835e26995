// Starts the tasks that wait for an upload.
import type { Store } from '../store/store.ts';
import { objectKeyOf, renameUpload } from '../uploads/uploads.ts';
import { arrivalsOf, awaitsUpload } from './arrival.ts';
import { dispatcherOf } from './dispatcher.ts';
import { watchTasks } from './start.ts';
import { selectTasks, type Task, updateTask } from './task.ts';

/** `name` is that of the file that a person picked, which may be of another type than was expected. */
export async function uploadArrived(
  store: Store,
  { fileId, name }: { fileId: string; name?: string | undefined },
): Promise<void> {
  if (name) renameUpload(store, fileId, name);
  arrivalsOf(store).count++;
  const waiting = (): Task[] => selectTasks(store, `WHERE task->>'$.scope.fileId' = ?`, fileId).filter(awaitsUpload);
  if (waiting().length === 0) return;
  await watchTasks(store);
  for (const { id } of waiting()) updateTask(store, id, (task) => (task.status = 'Pending'));
  dispatcherOf(store).pump();
}

/** For uploads that were stored, and cut off before they could say so. */
export async function lookForUploads(store: Store, tasks: readonly Task[]): Promise<void> {
  const awaited = tasks.filter(awaitsUpload).flatMap(({ scope }) => ('fileId' in scope && scope.fileId) || []);
  for (const fileId of new Set(awaited))
    if (await store.bucket.head(objectKeyOf(store, fileId))) await uploadArrived(store, { fileId });
}
