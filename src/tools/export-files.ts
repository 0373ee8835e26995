import * as z from 'zod';
import type { ExportSummary } from '../project/sync/export.ts';
import { projectId, targetLang } from './arguments.ts';
import { downloadUrl } from './links.ts';
import { McpTool, READS, type ToolContext, type ToolMetadata } from './mcp-tool.ts';

const input = z.object({
  projectId,
  targetLang: targetLang.optional().describe("Only this language's files"),
  sinceRevision: z
    .int()
    .min(0)
    .optional()
    .describe('Only files changed after it. Without it, the diff shows the newest revision'),
  format: z.enum(['zip', 'tmx']).default('zip').describe('tmx gives the translation memory'),
});

type Exported = Partial<Omit<ExportSummary, 'spec'>> & { revision: number; downloadUrl: string };

export class ExportFilesTool extends McpTool {
  static override metadata: ToolMetadata = {
    name: 'export_files',
    title: 'Export files',
    description:
      'Returns a link to a zip of the locale files at their paths in the app, and a short diff. The link needs no key ' +
      'and lasts an hour. In a repository, `wordferry pull` does this and also merges local edits.',
    scopes: ['read'],
    annotations: READS,
    inputSchema: input,
  };

  static override async execute(
    context: ToolContext,
    { projectId: named, format, ...request }: z.output<typeof input>,
  ): Promise<Exported> {
    const projectId = context.access.resolve(named);
    const { spec, ...summary } = await context.access.project(projectId)('describeExport', request);
    const { revision, lang } = spec;
    if (format === 'tmx') return { revision, downloadUrl: await downloadUrl(context, projectId, { format, lang }) };
    return { revision, downloadUrl: await downloadUrl(context, projectId, spec), ...summary };
  }
}
