import * as z from 'zod';
import type { ResultOf } from '../project/operations.ts';
import { COLUMNS } from '../project/query/columns.ts';
import { channelId, paging, projectId, targetLang, whereCondition } from './arguments.ts';
import { McpTool, READS, type ToolContext, type ToolMetadata } from './mcp-tool.ts';

const input = z.object({
  projectId,
  targetLang,
  sourceLang: z.string().optional(),
  channel: channelId,
  whereCondition: whereCondition.describe("Such as: nsrc LIKE '%invoice%' AND state = 'missing'"),
  ...paging(100),
});

export class SourceQueryTool extends McpTool {
  static override metadata: ToolMetadata = {
    name: 'source_query',
    title: 'Query keys',
    description:
      `Finds keys, with their translation in one language, by a SQL condition over ${Object.keys(COLUMNS).join(', ')}. ` +
      'rid is the file, sid the key, nsrc and ntgt the source and translation, notes the description. It takes ' +
      'comparisons, LIKE, IN, BETWEEN, IS NULL, AND, OR, NOT and string functions.',
    scopes: ['read'],
    annotations: READS,
    inputSchema: input,
  };

  static override execute(
    { access }: ToolContext,
    { projectId, ...request }: z.output<typeof input>,
  ): Promise<ResultOf<'querySource'>> {
    return access.project(projectId)('querySource', request);
  }
}
