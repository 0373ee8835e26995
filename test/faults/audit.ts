import { expect } from 'vitest';
import { download, newProjectId } from '../support/project.ts';
import { pathOf, WRITTEN_BY } from './user.ts';

async function indexOf(mcp, projectId) {
  const { revision, keyCount, locales } = await mcp.call('inspect_project', { projectId });
  const items = [];
  for (const targetLang of locales.map(({ lang }) => lang))
    for (let cursor, page; cursor || !page; cursor = page.nextCursor) {
      page = await mcp.call('read_translations', { projectId, targetLang, cursor, limit: 1000 });
      items.push(...page.items);
    }
  return { revision, index: { keyCount, locales, items } };
}

/** A task may write meanwhile, so it is read until both are of one revision. */
async function snapshotOf(mcp, projectId) {
  for (;;) {
    const { revision, index } = await indexOf(mcp, projectId);
    const exported = await mcp.call('export_files', { projectId, sinceRevision: 0 });
    if (exported.revision === revision) return { index, files: await download(exported.downloadUrl) };
  }
}

/** The index says what a new project makes of the files alone. Gives the files. */
export async function auditIndex(mcp, projectId) {
  const { index, files } = await snapshotOf(mcp, projectId);
  const copy = newProjectId();
  const texts = Object.entries(files).map(([path, bytes]) => ({ path, text: String(bytes) }));
  await mcp.call('import_files', { projectId: copy, files: texts });
  expect(index).toEqual((await indexOf(mcp, copy)).index);
  return files;
}

/** Each answered write is there, and an unanswered one whole or not at all. Gives the kinds of those that are there. */
export async function audit(mcp, user) {
  const files = await auditIndex(mcp, 'shop');
  return Object.entries(WRITTEN_BY).flatMap(([kind, together]) => {
    const { sent, acknowledged } = user.writes[kind];
    const found = together.map((file) => JSON.parse(files[pathOf(file)]));
    const number = Number(/ (\d+) /.exec(Object.values(found[0])[0])[1]);
    expect([acknowledged, sent], `the last ${kind}`).toContain(number);
    expect(found).toEqual(together.map((file) => user.textsOf(file, number)));
    return number > acknowledged ? [kind] : [];
  });
}
