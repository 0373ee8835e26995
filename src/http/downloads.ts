// What a download link gives. Each is made when it is fetched, a part at a time, however large the project.
import { Buffer } from 'node:buffer';
import { ReadableStream as WebStream } from 'node:stream/web';
import { Zip, ZipDeflate } from 'fflate';
import type { Signed } from '../auth/signing.ts';
import type { ProjectClient } from '../durable/clients.ts';
import { TMX_END, tmxStart, tmxUnit } from '../exchange/tmx.ts';
import type { Handlers } from './context.ts';
import { PRIVATE_HEADERS } from './pages/layout.ts';

interface Download {
  name: (string | undefined)[];
  extension: keyof typeof TYPES;
  body: string | AsyncGenerator<Uint8Array>;
}

const TYPES = {
  zip: 'application/zip',
  csv: 'text/csv; charset=utf-8',
  tbx: 'application/xml',
  tmx: 'application/xml',
};

async function* zipChunks(project: ProjectClient, files: readonly [string, string][]): AsyncGenerator<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  const pathsByHash = Map.groupBy(files, ([, hash]) => hash);
  while (pathsByHash.size > 0) {
    for (const [hash, bytes] of await project('getBlobs', [...pathsByHash.keys()])) {
      for (const [path] of pathsByHash.get(hash) ?? []) {
        const entry = new ZipDeflate(path, { level: 1 });
        zip.add(entry);
        entry.push(bytes, true);
      }
      pathsByHash.delete(hash);
    }
    yield Buffer.concat(chunks.splice(0));
  }
  zip.end();
  yield Buffer.concat(chunks);
}

async function* tmxChunks(project: ProjectClient, targetLang: string | undefined): AsyncGenerator<Uint8Array> {
  let page = await project('exportMemory', { targetLang });
  yield Buffer.from(tmxStart(page.sourceLang));
  for (;;) {
    yield Buffer.from(page.units.map(tmxUnit).join(''));
    if (page.next === undefined) break;
    page = await project('exportMemory', { targetLang, after: page.next });
  }
  yield Buffer.from(TMX_END);
}

async function downloadOf(project: ProjectClient, spec: Signed['download']['spec']): Promise<Download> {
  if (!('format' in spec))
    return {
      name: [spec.lang, `r${spec.revision}`],
      extension: 'zip',
      body: zipChunks(project, await project('exportedFiles', spec)),
    };
  if (spec.format === 'tmx') return { name: [spec.lang], extension: 'tmx', body: tmxChunks(project, spec.lang) };
  return { name: [spec.setId], extension: spec.format, body: await project('exportGlossary', spec) };
}

export const downloadHandlers = {
  'GET /downloads/:token': async (c) => {
    const { projectId, spec } = c.var.link as Signed['download'];
    const { name, extension, body } = await downloadOf(c.var.access.project(projectId), spec);
    const safeName = [projectId, ...name]
      .filter(Boolean)
      .join('-')
      .replace(/[^\w.-]/g, '_');
    return new Response(typeof body === 'string' ? body : (WebStream.from(body) as unknown as ReadableStream), {
      headers: {
        ...PRIVATE_HEADERS,
        'Content-Type': TYPES[extension],
        'Content-Disposition': `attachment; filename="${safeName}.${extension}"`,
        'Content-Security-Policy': 'sandbox',
      },
    });
  },
} satisfies Handlers;
