// What a project writes to the log.
import { log } from '../log.ts';
import { baseProject } from './ids.ts';
import type { Store } from './store/store.ts';
import type { Task } from './tasks/task.ts';

/** A branch's name is left out, also of a task's id. */
export function logEvent(store: Store, event: string, fields: Parameters<typeof log>[2] = {}): void {
  log(fields.code ? 'warn' : 'info', event, { team: store.teamId, project: baseProject(store.projectId), ...fields });
}

export function logTask(store: Store, event: 'task.started' | 'task.ended', task: Task): void {
  const { id, scope, engine, status, counts, characters, created } = task;
  const result = {
    status,
    code: status === 'Failed' ? (task.stop ?? task.fault)?.code : undefined,
    translated: counts.translated + counts.reused,
    failed: counts.failed,
    characters,
    ms: Date.now() - created,
  };
  logEvent(store, event, {
    task: id.slice(store.projectId.length + 1),
    kind: scope.kind,
    provider: engine.provider,
    ...(event === 'task.ended' && result),
  });
}
