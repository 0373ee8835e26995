import { inject } from 'vitest';
import { answer, connect } from './client.ts';
import { createTeam } from './team.ts';

/** A marking translation: every word of a source, and none of its tokens, placeholders or addresses, gets "ǂ" before it. */
export const markWords = (source) =>
  source.replace(
    /<\/?[gx]\d+\/?>|[$%]?\{+[^{}]*\}+|%[^\s<]{1,5}|\w+:\/\/[^\s<]+|[\w.+-]+@[\w.-]+|(\p{L}[\p{L}\p{M}\d]*)/gu,
    (whole, word) => (word ? `ǂ${word}` : whole),
  );

export async function uploadFile(mcp, name, content) {
  if (content.length === 0) return (await mcp.call('upload_file', { name, text: '' })).fileId;
  const { fileId, uploadUrl } = await mcp.call('upload_file', { name });
  await fetch(uploadUrl, { method: 'PUT', body: content });
  return fileId;
}

export const taskOf = async (mcp, taskId, waitSeconds = 50) =>
  (await mcp.call('get_task_status', { taskIds: [taskId], waitSeconds })).tasks[0];

export const outputOf = async ({ outputs }) => Buffer.from(await (await fetch(outputs[0].downloadUrl)).arrayBuffer());

/** Plans and applies page by page. `translate` gets each item's source and the item. */
export async function finishAsAgent(mcp, taskId, translate, keys) {
  for (let cursor, page; cursor || !page; cursor = page.nextCursor) {
    page = await mcp.call('prepare_translation_plan', { taskId, keys, cursor, limit: 1000 });
    const translations = page.items.map((item) => answer(item.id, translate(item.source, item)));
    if (translations.length > 0) await mcp.call('apply_translations', { planId: page.planId, translations });
  }
}

export async function passagesOf(mcp, taskId) {
  const passages = [];
  for (let cursor, page; cursor || !page; cursor = page.nextCursor) {
    page = await mcp.call('read_translations', { taskId, cursor, limit: 1000 });
    passages.push(...page.items);
  }
  return passages;
}

let session;

/**
 * Translates a file through the tools, as an agent. Every passage is answered, whatever memory has for it. Gives the
 * output's `bytes` and `text`, the `sources`, the `passages` and the `remarks`; throws what the caller is told.
 */
export async function translateDocument(name, content, { targetLang = 'de', translate = markWords, parts = {} } = {}) {
  const mcp = await (session ??= createTeam([], inject('server')).then(connect));
  const fileIds = [await uploadFile(mcp, name, content)];
  const { taskIds } = await mcp.call('translate_document', {
    fileIds,
    targetLangs: [targetLang],
    provider: 'agent',
    ...parts,
  });
  const ended = async () => {
    const task = await taskOf(mcp, taskIds[0]);
    if (task.error) throw new Error([task.error.message, ...task.error.hints].join(' '));
    return task;
  };
  const { taskId } = await ended();
  const passages = await passagesOf(mcp, taskId);
  for (let start = 0; start < passages.length; start += 2000)
    await finishAsAgent(
      mcp,
      taskId,
      translate,
      passages.slice(start, start + 2000).map(({ key }) => key),
    );
  const task = await ended();
  const bytes = await outputOf(task);
  const remarks = task.untranslated.map(({ location, message }) => ({ location, reason: message }));
  return { bytes, text: bytes.toString(), passages, sources: passages.map(({ source }) => source), remarks };
}
