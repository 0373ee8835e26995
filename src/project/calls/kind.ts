// A call to a tool that named files whose bytes had not arrived. It is made again once they have.
import type { Store } from '../store/store.ts';
import { hasArrived } from '../tasks/arrival.ts';
import type { BareKind } from '../tasks/kind.ts';
import { type CallScope, type Task, updateTask } from '../tasks/task.ts';

async function callOnceArrived(store: Store, task: Task<CallScope>): Promise<void> {
  const { id, scope, maker } = task;
  if (!(await hasArrived(store, task, scope.fileId))) return;
  const [next, ...later] = scope.later;
  const change = next ? { ...next, later } : { result: await store.host.callTool(scope, maker) };
  updateTask(store, id, (current) => Object.assign(current.scope, change));
}

export const callTasks: BareKind<CallScope> = {
  before: (store, task) => (task.scope.result ? undefined : () => callOnceArrived(store, task)),
  conclusion: ({ scope }) => (scope.result ? 'Done' : 'Failed'),
  *units() {},
  requeue() {},
};
