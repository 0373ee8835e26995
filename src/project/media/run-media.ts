import { fromFailure } from '../../errors.ts';
import { shortened } from '../../media/job.ts';
import { roomBeside } from '../../paging.ts';
import type { Engine } from '../../providers/engine.ts';
import { checkDocumentRequest } from '../documents/translate-documents.ts';
import type { Actor, Store } from '../store/store.ts';
import { resumeTasks } from '../tasks/control.ts';
import { dispatcherOf } from '../tasks/dispatcher.ts';
import { newTask, startTask, TOOL_SECONDS, watchTasks } from '../tasks/start.ts';
import { isActive, isOpen } from '../tasks/status.ts';
import { DAY_MS, findTask, type MediaScope, remainingOf, selectTasks, type Task, updateTask } from '../tasks/task.ts';
import { summarize, type TaskSummary } from '../tasks/view.ts';
import { findUpload, renewUpload } from '../uploads/uploads.ts';
import { type MediaTask, resultOf } from './kind.ts';
import { documentRequest, familyOf, type Translation } from './translations.ts';
import { lengthWithLinks } from './view.ts';

export interface MediaRequest extends Pick<MediaScope, 'job' | 'fileId' | 'options' | 'lanes'> {
  engine: Engine;
  sourceLang?: string | undefined;
  /** An input that is too long for `options`. Only the job's `plan` sees it. */
  text?: string;
  translation?: Translation;
}

/** What an earlier call has paid for is not paid for again, except that a text may be spoken anew. */
function earlierTask(store: Store, { request, scope }: MediaTask): Task | undefined {
  const [task] = selectTasks(store, 'WHERE request = ? ORDER BY rowid DESC LIMIT 1', request);
  if (!task || isOpen(task)) return task;
  const isOfUse =
    task.status === 'Done'
      ? scope.fileId
      : task.counts.translated > 0 && (remainingOf(task) > 0 || task.stop?.code !== 'PROVIDER_ERROR');
  return isOfUse && Date.now() - task.created < DAY_MS ? task : undefined;
}

/** The task as it is when it ends, waits for its file, or the tool must answer. One that failed is the call's error. */
export async function runMedia(
  store: Store,
  { job, fileId, options, lanes, engine, sourceLang, text = '', translation }: MediaRequest,
  actor: Actor,
): Promise<TaskSummary & { result: object | undefined }> {
  const name = fileId && findUpload(store, fileId, actor).name;
  if (translation) checkDocumentRequest(store, documentRequest(translation, [], sourceLang), actor);
  if (fileId) renewUpload(store, fileId);
  const scope: MediaScope = { kind: 'media', job, fileId, options, lanes, outputs: [] };
  const fresh = newTask(store, { scope, engine, instructions: undefined, sourceLang, langs: [] }, text, actor);
  scope.name = name;
  await watchTasks(store);
  const earlier = earlierTask(store, fresh as MediaTask);
  const { id } = earlier ?? startTask(store, fresh, [[0, text]], ['']);
  updateTask<MediaScope>(store, id, (task) => {
    const haveEnded = !familyOf(store, task).some(isOpen);
    if (haveEnded) task.scope.toTranslate = [];
    if (haveEnded && translation) task.scope.translationIds = [];
    if (!translation || task.scope.toTranslate?.some((each) => JSON.stringify(each) === JSON.stringify(translation)))
      return;
    task.scope.toTranslate = [...(task.scope.toTranslate ?? []), translation];
    if (task.status === 'Done') Object.assign(task, { status: 'Pending', maker: actor });
  });
  dispatcherOf(store).pump();
  if (earlier?.status === 'Failed' || earlier?.status === 'Cancelled') await resumeTasks(store, [id], actor);

  const current = (): MediaTask => findTask(store, id) as MediaTask;
  await dispatcherOf(store).waitUntil(() => !familyOf(store, current()).some(isActive), TOOL_SECONDS);
  const task = current();
  if (task.status === 'Failed' && task.stop)
    throw fromFailure({ ...task.stop, details: { ...task.stop.details, taskId: id } });
  const summary = summarize(store, task);
  const result = resultOf(store, task);
  return { ...summary, result: result && shortened(result, roomBeside({}) - lengthWithLinks(summary)) };
}
