import { randomUUID } from 'node:crypto';
import { unzipSync, zipSync } from 'fflate';
import { inject } from 'vitest';
import { answer, completeLanguage, connect } from './client.ts';

export const newProjectId = () => `p${randomUUID().slice(0, 8)}`;

export const json = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

export const resources = (...lines) =>
  `<?xml version="1.0" encoding="utf-8"?>\n<resources>\n${lines.map((line) => `    ${line}\n`).join('')}</resources>\n`;

export async function download(url) {
  const files = unzipSync(await (await fetch(url)).bytes());
  return Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes)]));
}

/** The tools, bound to one project on the shared server. */
export async function openProject(projectId = newProjectId(), server = inject('server')) {
  const mcp = await connect(server);
  const call = (name, args) => mcp.call(name, { projectId, ...args });
  const refusal = (name, args) => mcp.refusal(name, { projectId, ...args });
  const plan = (targetLang, args) => call('prepare_translation_plan', { targetLang, ...args });
  const submission = async (targetLang, messages) => {
    const { planId, items } = await plan(targetLang, { keys: Object.keys(messages) });
    const idOf = (key) => items.find((item) => item.key === key || item.id === key).id;
    return { planId, translations: Object.entries(messages).map(([key, message]) => answer(idOf(key), message)) };
  };
  const bytes = async (path) => (await download((await call('export_files')).downloadUrl))[path];
  return {
    projectId,
    mcp,
    call,
    refusal,
    plan,
    submission,
    bytes,
    text: async (path) => (await bytes(path))?.toString(),
    complete: (lang, translate) => completeLanguage(mcp, projectId, lang, translate),
    apply: async (lang, messages) => call('apply_translations', await submission(lang, messages)),
    refused: async (lang, messages) => refusal('apply_translations', await submission(lang, messages)),
    problems: async (lang, messages) =>
      (await call('validate_translations', await submission(lang, messages))).problems,
    locale: async (lang) => (await call('inspect_project')).locales.find((locale) => locale.lang === lang),
    async read(targetLang, args) {
      const { items } = await call('read_translations', { targetLang, ...args });
      return Object.fromEntries(items.map((item) => [item.key, item]));
    },
    /** As a zip, so that contents may be bytes. */
    async importArguments(files) {
      const { fileId, uploadUrl } = await mcp.call('upload_file', { name: 'files.zip' });
      const entries = Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]);
      await fetch(uploadUrl, { method: 'PUT', body: zipSync(Object.fromEntries(entries)) });
      return { files: [{ fileId }] };
    },
    async import(files) {
      return call('import_files', await this.importArguments(files));
    },
  };
}

/** A new project with these files and, as empty ones, these languages. */
export async function createProject(files, languages = [], server = inject('server')) {
  const project = await openProject(newProjectId(), server);
  await project.import(files);
  for (const targetLang of languages) await project.call('add_locale', { targetLang });
  return project;
}

export const errorCodes = (problems) => problems.filter(({ severity }) => severity === 'error').map(({ code }) => code);
