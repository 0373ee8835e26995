// Tasks as callers see them.
import * as z from 'zod';
import type { Problem } from '../../checks/check.ts';
import { type Failure, McpNotFoundError } from '../../errors.ts';
import type { Message } from '../../message/message.ts';
import { decodeCursor, encodeCursor, jsonLength, type PageRequest, roomBeside, takePage } from '../../paging.ts';
import { priceOf } from '../../providers/engine.ts';
import { showGuid } from '../../repo/bundle.ts';
import { isSuccess } from '../../translate/batch.ts';
import type { Actor, Store } from '../store.ts';
import { originOf } from './key-writer.ts';
import { isOwnCap } from './purse.ts';
import { findTask, isActive, isVisible, remainingOf, TASK_DAYS, type Task, type TaskStatus } from './task.ts';
import { type Entry, selectWork } from './work.ts';

/** One key or text of a task, and what became of it. */
export interface TaskUnit {
  key?: string;
  guid?: string;
  index?: number;
  targetLang: string;
  source: Message;
  translation: Message | null;
  origin?: string;
  problems?: Partial<Problem>[] | undefined;
}

export interface TaskSummary {
  taskId: string;
  kind: Task['scope']['kind'];
  status: TaskStatus;
  /** In percent. */
  progress: number;
  provider: string;
  model: string | undefined;
  targetLangs: string[];
  schedule: string | undefined;
  total: number;
  translatedCount: number;
  reusedCount: number;
  failedCount: number;
  skippedCount: number | undefined;
  keptCount: number | undefined;
  remaining: number | undefined;
  characters: number;
  estimatedCost: number | undefined;
  revisions: number[] | undefined;
  updatedAt: string;
  error: Failure | undefined;
  /** What a count above means, where it is not plain. */
  notes: string[] | undefined;
}

export interface Untranslated {
  key?: string | undefined;
  guid?: string | undefined;
  index?: number | undefined;
  targetLang: string;
  code?: string | undefined;
  message?: string | undefined;
}

const REVISIONS_SHOWN = 50;

/** In USD. */
export function costOf(store: Store, { engine }: Pick<Task, 'engine'>, characters: number): number | undefined {
  const price = priceOf(store.host.settings, engine);
  return price === undefined ? undefined : Number(((price * characters) / 1e6).toPrecision(2));
}

export const keptNote = (count: number): string =>
  `${count} were left alone: they are locked, or a person wrote them for the present source text. Naming the latter in guids replaces them.`;

function notesOn(task: Task): string[] {
  const { failed, kept, total } = task.counts;
  if (isActive(task)) return ['It goes on by itself. get_task_status with waitSeconds follows it.'];
  return [
    ...(failed > 0
      ? [
          `${failed} of ${total} were not translated. resume_task tries them again${task.scope.kind === 'keys' ? ', and prepare_translation_plan offers them to you' : ''}.`,
        ]
      : []),
    ...(remainingOf(task) > 0
      ? [isOwnCap(task.stop) ? (task.stop?.message ?? '') : 'resume_task goes on where it stopped.']
      : []),
    ...(kept > 0 ? [keptNote(kept)] : []),
  ];
}

export function summarize(store: Store, task: Task): TaskSummary {
  const { counts, status, engine, characters } = task;
  const remaining = remainingOf(task);
  const share =
    counts.total > 0 ? (counts.total - remaining + counts.answered) / counts.total : Number(status === 'Done');
  const notes = notesOn(task);
  return {
    taskId: task.id,
    kind: task.scope.kind,
    status,
    progress: Math.min(Math.floor(share * 100), isActive(task) ? 99 : 100),
    provider: engine.provider,
    model: engine.model || undefined,
    targetLangs: task.langs,
    schedule: task.schedule,
    total: counts.total,
    translatedCount: counts.translated,
    reusedCount: counts.reused,
    failedCount: counts.failed,
    skippedCount: counts.skipped || undefined,
    keptCount: counts.kept || undefined,
    remaining: remaining || undefined,
    characters,
    estimatedCost: costOf(store, task, characters),
    revisions: task.revisions.length > 0 ? task.revisions.slice(-REVISIONS_SHOWN) : undefined,
    updatedAt: new Date(task.updated).toISOString(),
    error: status === 'Failed' ? (task.stop ?? task.fault) : undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}

function toUnit(task: Task, targetLang: string, { item, key, source, result }: Entry): TaskUnit {
  const identity =
    typeof item === 'number'
      ? { key, guid: showGuid(item), targetLang, source }
      : { index: item[0], targetLang, source: item[1] };
  return isSuccess(result)
    ? {
        ...identity,
        translation: result.message,
        origin: originOf(task, result),
        problems: result.warnings?.map(({ hint: _, ...warning }) => warning),
      }
    : { ...identity, translation: null, problems: [{ ...result.problem, severity: 'error' }] };
}

type Place = [workId: number, index: number];

/** Read a batch at a time, as they are asked for. */
export function* unitsOf(
  store: Store,
  task: Task,
  { onlyMisses = false, from = [0, 0] as Place } = {},
): Generator<{ unit: TaskUnit; place: Place }> {
  for (let id = from[0]; ; id++) {
    const [work] = selectWork<Entry>(
      store,
      task.id,
      'done',
      `AND id >= ? ${onlyMisses ? 'AND misses > 0' : ''} ORDER BY id LIMIT 1`,
      id,
    );
    if (!work) return;
    id = work.id;
    for (const [index, entry] of work.items.entries())
      if ((id > from[0] || index >= from[1]) && !(onlyMisses && isSuccess(entry.result)))
        yield { unit: toUnit(task, work.lang, entry), place: [id, index] };
  }
}

export function untranslatedOf(store: Store, task: Task, room: number): Untranslated[] {
  if (task.counts.failed + task.counts.skipped === 0) return [];
  const unsupported = new Set<string>();
  // A language that the engine lacks fails every key alike, and must not crowd out the other reasons.
  const isNews = ({ unit: { targetLang, problems } }: { unit: TaskUnit }): boolean =>
    problems?.[0]?.code !== 'unsupported_language' || (!unsupported.has(targetLang) && !!unsupported.add(targetLang));
  const misses = unitsOf(store, task, { onlyMisses: true })
    .filter(isNews)
    .map(({ unit: { key, guid, index, targetLang, problems = [] } }) => ({
      key,
      guid,
      index,
      targetLang,
      code: problems[0]?.code,
      message: problems[0]?.message,
    }));
  return takePage(misses, Number.POSITIVE_INFINITY, room).page;
}

export function pageOfUnits(
  store: Store,
  task: Task,
  { limit, cursor }: PageRequest,
  room: number,
): { items: TaskUnit[]; nextCursor: string | undefined } {
  const from = cursor ? decodeCursor(cursor, z.tuple([z.int(), z.int()])) : undefined;
  const { page, hasMore } = takePage(unitsOf(store, task, { from }), limit, room, ({ unit }) => jsonLength(unit));
  const [id, index = 0] = page.at(-1)?.place ?? [];
  return { items: page.map(({ unit }) => unit), nextCursor: hasMore ? encodeCursor([id, index + 1]) : undefined };
}

export function readTask(
  store: Store,
  request: PageRequest & { taskId: string },
  actor: Actor,
): { status: TaskStatus; total: number } & ReturnType<typeof pageOfUnits> {
  const task = findTask(store, request.taskId);
  if (!task || !isVisible(task, actor))
    throw new McpNotFoundError(`There is no task "${request.taskId}".`, {
      hints: [`Tasks are kept for ${TASK_DAYS} days. get_task_status lists them.`],
    });
  return {
    status: task.status,
    total: task.counts.total - remainingOf(task),
    ...pageOfUnits(store, task, request, roomBeside({})),
  };
}

export interface TextResults {
  /** In the call's order; `null` where one failed or was not reached. */
  translations: (Message | null)[];
  problems: (Partial<Problem> & { index: number | undefined })[];
}

export function textResults(store: Store, task: Task): TextResults {
  const results: TextResults = { translations: Array(task.counts.total).fill(null), problems: [] };
  for (const { index, translation, problems = [] } of unitsOf(store, task).map(({ unit }) => unit)) {
    results.translations[index ?? 0] = translation;
    results.problems.push(...problems.map((problem) => ({ index, ...problem })));
  }
  results.problems.sort(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error') || (a.index ?? 0) - (b.index ?? 0),
  );
  return results;
}
