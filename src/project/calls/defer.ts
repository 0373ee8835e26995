import type { Actor, Store } from '../store/store.ts';
import { newTask, startTask, watchTasks } from '../tasks/start.ts';
import { isOpen } from '../tasks/status.ts';
import { type CallScope, selectTasks, type ToolCall } from '../tasks/task.ts';
import { findUpload, renewUpload } from '../uploads/uploads.ts';

/** Gives the id of a task that makes the call once the files are there. */
export async function deferCall(
  store: Store,
  { fileIds, ...call }: ToolCall & { fileIds: [string, ...string[]] },
  actor: Actor,
): Promise<string> {
  await watchTasks(store);
  const awaited = (fileId: string): { fileId: string; name: string } => {
    const { name } = findUpload(store, fileId, actor);
    renewUpload(store, fileId);
    return { fileId, name };
  };
  const [first, ...later] = fileIds;
  const scope: CallScope = { kind: 'call', ...call, ...awaited(first), later: later.map(awaited) };
  const order = {
    scope,
    engine: { provider: 'none', model: '' },
    instructions: undefined,
    sourceLang: undefined,
    langs: [],
  };
  const fresh = newTask(store, order, [], actor);
  return (selectTasks(store, 'WHERE request = ?', fresh.request).find(isOpen) ?? startTask(store, fresh, [])).id;
}
