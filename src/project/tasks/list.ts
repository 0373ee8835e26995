import type { Actor, Store } from '../store/store.ts';
import type { TaskReport } from './control.ts';
import { selectTasks } from './task.ts';
import { summarize, untranslatedOf } from './view.ts';

export interface ListedTask extends TaskReport {
  createdAt: string;
  madeBy: string;
  isOwn: boolean;
}

const MISSES_CHARACTERS = 1500;

/** The tasks on the project's keys, or those on files that the caller may see: the running ones, then the newest. */
export function listTasks(
  store: Store,
  { of, limit }: { of: 'keys' | 'files'; limit: number },
  actor: Actor,
): ListedTask[] {
  const tasks = selectTasks(
    store,
    `WHERE iif(?, task->>'$.scope.kind' = 'keys', task->>'$.scope.kind' NOT IN ('keys', 'texts') AND (task->>'owner' = ? OR ?))
     ORDER BY is_active DESC, rowid DESC LIMIT ?`,
    Number(of === 'keys'),
    actor.memberId,
    Number(actor.isAdmin),
    limit,
  );
  return tasks.map((task) => ({
    ...summarize(store, task),
    untranslated: untranslatedOf(store, task, MISSES_CHARACTERS),
    createdAt: new Date(task.created).toISOString(),
    madeBy: task.maker.name,
    isOwn: task.owner === actor.memberId,
  }));
}
