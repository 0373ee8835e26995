// An upload link. Whoever holds one may use it, so it covers one file, once, for an hour.
import type { Signed } from '../auth/signing.ts';
import { McpInputError } from '../errors.ts';
import { LIMITS, megabytes, tooLarge } from '../limits.ts';
import type { Handlers } from './context.ts';
import { uploadPage } from './pages/upload.ts';

export const uploadHandlers = {
  'GET /uploads/:token': (c) => uploadPage(c, (c.var.link as Signed['upload']).name),
  'PUT /uploads/:token': async (c) => {
    const { fileId, objectKey } = c.var.link as Signed['upload'];
    const size = Number(c.req.header('Content-Length'));
    if (!(size > 0))
      throw new McpInputError('The file is empty, or the request has no Content-Length.', {
        hints: ['With curl, use -T FILE.'],
      });
    if (size > LIMITS.uploadBytes) throw tooLarge('The file', `${megabytes(LIMITS.uploadBytes)} for an upload`);
    const object = await c.env.FILES.put(objectKey, c.req.raw.body, { onlyIf: { etagDoesNotMatch: '*' } });
    // Also for a second try, in case the first one's answer was lost before it got here.
    const name = object ? c.req.query('name')?.slice(-500) : undefined;
    await c.var.access.projectOf(fileId, 'file')('uploadArrived', { fileId, name });
    if (!object)
      throw new McpInputError('This link has already been used.', { hints: ['upload_file makes a new one.'] });
    return c.json({ size: object.size });
  },
} satisfies Handlers;
