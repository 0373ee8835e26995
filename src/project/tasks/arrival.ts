import { perStore, type Store } from '../store/store.ts';
import { objectKeyOf } from '../uploads/uploads.ts';
import { type Task, updateTask } from './task.ts';

/** Counts the uploads that have ended, so that none goes unnoticed while R2 is asked. */
export const arrivalsOf = perStore(() => ({ count: 0 }));

/** A task that has its file and waits for the agent has counted its work. */
export const awaitsUpload = ({ status, counts }: Task): boolean => status === 'Waiting' && counts.total === 0;

/** If the file's bytes are not there, the task is left waiting for `uploadArrived`, or to look again. */
export async function hasArrived(store: Store, { id }: Task, fileId: string): Promise<boolean> {
  const { count } = arrivalsOf(store);
  if (await store.bucket.head(objectKeyOf(store, fileId))) return true;
  updateTask(store, id, (current) => {
    if (current.status === 'Pending' && arrivalsOf(store).count === count) current.status = 'Waiting';
  });
  return false;
}
