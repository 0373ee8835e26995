import type * as z from 'zod';
import { controlInput, controlTasks, type Unchanged } from './control-tasks.ts';
import { McpTool, SPENDS, type ToolContext, type ToolMetadata } from './mcp-tool.ts';

export class ResumeTaskTool extends McpTool {
  static override metadata: ToolMetadata = {
    name: 'resume_task',
    title: 'Resume tasks',
    description:
      'Goes on with cancelled or failed tasks, and tries their failed texts again. Nothing that is done is paid for again.',
    scopes: ['translate'],
    annotations: SPENDS,
    inputSchema: controlInput,
  };

  static override async execute(
    { access }: ToolContext,
    { taskIds }: z.output<typeof controlInput>,
  ): Promise<Unchanged & { resumed: string[] }> {
    const { changed, ...others } = await controlTasks(access, 'resumeTasks', taskIds);
    return { resumed: changed, ...others };
  }
}
