import type * as z from 'zod';
import { controlInput, controlTasks, type Unchanged } from './control-tasks.ts';
import { ADDS, McpTool, type ToolContext, type ToolMetadata } from './mcp-tool.ts';

export class CancelTaskTool extends McpTool {
  static override metadata: ToolMetadata = {
    name: 'cancel_task',
    title: 'Cancel tasks',
    description:
      'Stops tasks and their provider calls. What was already translated is kept, and resume_task can go on from there.',
    scopes: ['translate'],
    annotations: ADDS,
    inputSchema: controlInput,
  };

  static override async execute(
    { access }: ToolContext,
    { taskIds }: z.output<typeof controlInput>,
  ): Promise<Unchanged & { cancelled: string[] }> {
    const { changed, ...others } = await controlTasks(access, 'cancelTasks', taskIds);
    return { cancelled: changed, ...others };
  }
}
