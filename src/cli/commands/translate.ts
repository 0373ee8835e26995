import { existsSync, openAsBlob, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { extensionOf, isUnsupportedDocument, outputName, reasonToPassOver } from '../../documents/names.ts';
import { McpInputError, McpToolError } from '../../errors.ts';
import { LIMITS, megabytes, tooLarge } from '../../limits.ts';
import type { TaskReport } from '../../project/tasks/control.ts';
import { inBatches } from '../../repo/sync-protocol.ts';
import { type Connection, currentConnection, send, sendJson } from '../connection.ts';
import { counted, EXIT, exitCodeOf, listed, type Outcome, progress } from '../output.ts';
import { walk } from '../walk.ts';

export interface TranslateOptions {
  to: string[];
  from?: string;
  project?: string;
  provider?: string;
  model?: string;
  instructions?: string;
  comments: boolean;
  notes: boolean;
  shapes: boolean;
  sheetNames?: boolean;
}

interface Finished extends TaskReport {
  source: string;
  output?: string;
  /** The output was there already, with the same bytes. */
  isUnchanged?: boolean;
}

const TASKS_PER_CALL = 20;
const POLL_SECONDS = 0.5;
const BAR_WIDTH = 24;

/** A named file must be translatable. Of a folder's files, only the prose is taken. */
function filesAt(path: string, extensions: readonly string[], passedOver: string[]): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new McpInputError(`${path} does not exist.`);
  if (!stats.isDirectory()) return [path];
  const all = new Set(walk(resolve(path)));
  for (const file of all) if (isUnsupportedDocument(file)) passedOver.push(join(path, file));
  const wanted = [...all].filter(
    (file) => extensions.includes(extensionOf(file)) && !reasonToPassOver(file, (other) => all.has(other)),
  );
  return wanted
    .map((file) => join(path, file))
    .filter((file) => statSync(file).size > 0)
    .sort();
}

/** Links are followed only on the server that we are talking to. */
const pathOf = (link: string | undefined): string => new URL(link ?? '').pathname;

async function upload(connection: Connection, path: string, projectId: string | undefined): Promise<string> {
  const { fileId, uploadUrl } = await sendJson<{ fileId: string; uploadUrl: string }>(
    connection,
    'POST',
    '/tools/upload_file',
    { name: basename(path), projectId },
  );
  await send(connection, 'PUT', pathOf(uploadUrl), await openAsBlob(path));
  return fileId;
}

/** Under the first name that is free, unless an earlier run has left just these bytes. */
function saveBeside(source: string, lang: string, bytes: Uint8Array): Pick<Finished, 'output' | 'isUnchanged'> {
  for (let copy = 1; ; copy++) {
    const output = outputName(source, lang, copy);
    if (existsSync(output) && statSync(output).isFile() && readFileSync(output).equals(bytes))
      return { output, isUnchanged: true };
    try {
      writeFileSync(output, bytes, { flag: 'wx' });
      return { output };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

function showBar(share: number, text: string): void {
  const filled = Math.round(share * BAR_WIDTH);
  progress(`[${'#'.repeat(filled)}${'-'.repeat(BAR_WIDTH - filled)}] ${Math.floor(share * 100)}% ${text}`);
}

async function translateSome(
  connection: Connection,
  files: string[],
  options: TranslateOptions,
  show: (share: number) => void,
): Promise<Finished[]> {
  const { to: targetLangs, from: sourceLang, project: projectId, ...rest } = options;
  const fileIds: string[] = [];
  for (const file of files) fileIds.push(await upload(connection, file, projectId));
  const { taskIds } = await sendJson<{ taskIds: string[] }>(connection, 'POST', '/tools/translate_document', {
    ...rest,
    fileIds,
    targetLangs,
    sourceLang,
  });
  const finished: Finished[] = [];
  while (finished.length < taskIds.length) {
    const open = taskIds.filter((id) => !finished.some(({ taskId }) => taskId === id));
    const { tasks, unknown } = await sendJson<{ tasks: TaskReport[]; unknown: string[] }>(
      connection,
      'POST',
      '/tools/get_task_status',
      { taskIds: open, waitSeconds: POLL_SECONDS },
    );
    if (unknown.length > 0) throw new McpToolError('The server no longer knows the task.');
    show((100 * finished.length + tasks.reduce((sum, task) => sum + task.progress, 0)) / (100 * taskIds.length));
    for (const task of tasks.filter(({ status }) => status !== 'Pending' && status !== 'Translating')) {
      const source = files[fileIds.indexOf(task.fileId ?? '')] ?? '';
      const link = task.outputs?.[0]?.downloadUrl;
      const bytes = link && (await (await send(connection, 'GET', pathOf(link))).bytes());
      finished.push({ ...task, source, ...(bytes && saveBeside(source, task.targetLangs[0] ?? '', bytes)) });
    }
  }
  return finished.sort((a, b) => taskIds.indexOf(a.taskId) - taskIds.indexOf(b.taskId));
}

function linesOf({
  source,
  output,
  isUnchanged,
  taskId,
  status,
  targetLangs,
  error,
  untranslated,
}: Finished): string[] {
  const outcome = output ? `${output}${isUnchanged ? ' (unchanged)' : ''}` : `${source} (${targetLangs[0]})`;
  const remark =
    status === 'Waiting'
      ? `waits for an agent, as the task ${taskId}`
      : status === 'Cancelled'
        ? 'cancelled'
        : error?.message;
  return [
    remark ? `${outcome}: ${remark}` : outcome,
    ...listed(
      untranslated.map(({ location, message }) => `${location}: ${message}`),
      5,
    ),
  ];
}

export async function translate(paths: string[], options: TranslateOptions): Promise<Outcome> {
  const connection = currentConnection();
  const { extensions } = await sendJson<{ extensions: string[] }>(connection, 'GET', '/formats');
  const passedOver: string[] = [];
  const found = paths.flatMap((path) => filesAt(path, extensions, passedOver));
  const files = [...new Set(found.map((file) => relative('', file)))];
  if (files.length === 0)
    throw new McpInputError('There is no file to translate.', {
      hints: [`Taken from a folder: ${extensions.join(' ')}`],
    });
  for (const file of files) {
    const { size } = statSync(file);
    if (size === 0) throw new McpInputError(`${file} is empty.`);
    if (size > LIMITS.uploadBytes) throw tooLarge(file, megabytes(LIMITS.uploadBytes));
  }

  const named = paths.map((path) => relative('', path));
  const tasks: Finished[] = [];
  let done = 0;
  for (const some of inBatches(files, () => options.to.length, TASKS_PER_CALL)) {
    const show = (share: number): void =>
      showBar((done + share * some.length) / files.length, `of ${counted(files.length, 'file')}`);
    show(0);
    tasks.push(...(await translateSome(connection, some, options, show)));
    done += some.length;
  }
  const isWaiting = tasks.some(({ status }) => status === 'Waiting');
  // In a folder, a file with nothing to translate is no failure.
  const isExcused = ({ source, error }: Finished): boolean => !!error?.details.hasNoText && !named.includes(source);
  const failed = tasks.find((task) => (task.status === 'Failed' || task.status === 'Cancelled') && !isExcused(task));
  return {
    data: { tasks, passedOver },
    lines: [
      ...tasks.flatMap(linesOf),
      ...(passedOver.length > 0 ? ['Not translated, because of their type:', ...listed(passedOver, 10)] : []),
      ...(isWaiting
        ? ['Ask your agent to translate those Wordferry tasks. Then run this again to get the files.']
        : []),
    ],
    exitCode: failed ? exitCodeOf(failed.error?.code) : isWaiting ? EXIT.usage : EXIT.ok,
  };
}
