// A media task may have one of its files translated. Each language is an ordinary document task, which the media task
// shows, waits for, cancels and resumes as part of itself.
import { extensionOf } from '../../documents/names.ts';
import { resolveLanguage } from '../../message/languages.ts';
import type { DocumentRequest } from '../documents/translate-documents.ts';
import type { Store } from '../store/store.ts';
import { findTask, type MediaScope, type Task, updateTask } from '../tasks/task.ts';

export interface Translation extends Pick<DocumentRequest, 'targetLangs' | 'provider' | 'lender'> {
  /** The file is the first that was made of these. */
  extensions: string[];
}

export const documentRequest = (
  { extensions: _, ...translation }: Translation,
  fileIds: string[],
  sourceLang: string | undefined,
): DocumentRequest => ({
  ...translation,
  fileIds,
  sourceLang,
  parts: { comments: true, notes: true, shapes: true, sheetNames: false },
});

/** The task, and its translations. */
export const familyOf = (store: Store, task: Task): Task[] => [
  task,
  ...(task.scope.kind === 'media' ? (task.scope.translationIds ?? []) : []).flatMap((id) => findTask(store, id) ?? []),
];

export async function startTranslation(
  store: Store,
  task: Task<MediaScope>,
  language: string | undefined,
): Promise<void> {
  const { outputs, toTranslate: [translation] = [] } = task.scope;
  if (!translation) return;
  const made = outputs.filter(({ size }) => size !== undefined);
  const [file] = translation.extensions.flatMap((extension) =>
    made.filter(({ name }) => extensionOf(name) === extension),
  );
  // A language that turns out to be the spoken one has its file already.
  const targetLangs = translation.targetLangs.filter((lang) => resolveLanguage(lang) !== language);
  const request = documentRequest({ ...translation, targetLangs }, [file?.fileId ?? ''], language);
  const started = file && targetLangs.length > 0 ? await store.host.translateDocuments(request, task.maker) : [];
  updateTask<MediaScope>(store, task.id, ({ scope }) => {
    scope.toTranslate?.shift();
    scope.translationIds = [...new Set([...(scope.translationIds ?? []), ...started.map(({ taskId }) => taskId)])];
  });
}
