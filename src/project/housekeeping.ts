import { dropPagesBefore } from './backup/pages.ts';
import { dropObjectsUnder } from './blobs.ts';
import { isWorkspace } from './ids.ts';
import { scratchOf } from './media/kind.ts';
import { dropPlansBefore, PLAN_DAYS } from './plans/plan.ts';
import type { Store } from './store.ts';
import { DAY_MS, dropTasksBefore, EXPIRED, selectTasks, TASK_DAYS } from './tasks/task.ts';
import { abandonPartsBefore } from './upload-parts.ts';
import { dropUploadsBefore, UPLOAD_DAYS } from './uploads.ts';

const WORKSPACE_IDLE_DAYS = 30;

const lastUsed = (store: Store): number => Number(store.db.setting('lastUsed') ?? 0);

/** Returns whether this is the first use today, which is the only one that is written down. */
export function noteUse(store: Store): boolean {
  if (Date.now() - lastUsed(store) < DAY_MS) return false;
  store.db.setSetting('lastUsed', String(Date.now()));
  return true;
}

export const isIdle = (store: Store, days: number): boolean => Date.now() - lastUsed(store) > (days + 1) * DAY_MS;

export const isIdleWorkspace = (store: Store): boolean =>
  isWorkspace(store.projectId) && isIdle(store, WORKSPACE_IDLE_DAYS);

export function dropExpired(store: Store): Promise<void> {
  return store.exclusively(async () => {
    dropPlansBefore(store, Date.now() - PLAN_DAYS * DAY_MS);
    const oldest = Date.now() - TASK_DAYS * DAY_MS;
    const unfinished = `task->>'$.scope.kind' = 'media' AND task->>'status' != 'Done'`;
    for (const { id } of selectTasks(store, `WHERE ${unfinished} AND ${EXPIRED}`, oldest))
      await dropObjectsUnder(store.bucket, scratchOf(store, id));
    dropTasksBefore(store, oldest);
    store.db.run('DELETE FROM staged');
    dropPagesBefore(store, Date.now() - DAY_MS);
    await abandonPartsBefore(store, Date.now() - UPLOAD_DAYS * DAY_MS);
    await dropUploadsBefore(store, Date.now() - UPLOAD_DAYS * DAY_MS);
    await store.blobs.collect(Date.now() - DAY_MS);
  });
}
