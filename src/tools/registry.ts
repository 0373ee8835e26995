import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { AddKeyTool } from './add-key.ts';
import { AddLocaleTool } from './add-locale.ts';
import { ApplyTranslationsTool } from './apply-translations.ts';
import { CancelTaskTool } from './cancel-task.ts';
import { DescribeKeysTool } from './describe-keys.ts';
import { ExportFilesTool } from './export-files.ts';
import { GetTaskStatusTool } from './get-task-status.ts';
import { ImportFilesTool } from './import-files.ts';
import { InspectProjectTool } from './inspect-project.ts';
import { ListLanguagesTool } from './list-languages.ts';
import type { McpTool } from './mcp-tool.ts';
import { PrepareTranslationPlanTool } from './prepare-translation-plan.ts';
import { QueryGlossaryTool } from './query-glossary.ts';
import { ReadTranslationsTool } from './read-translations.ts';
import { ResumeTaskTool } from './resume-task.ts';
import { RevertRevisionTool } from './revert-revision.ts';
import { SetProjectContextTool } from './set-project-context.ts';
import { SetScheduleTool } from './set-schedule.ts';
import { SourceQueryTool } from './source-query.ts';
import { StatusTool } from './status.ts';
import { TranslateTool } from './translate.ts';
import { TranslateTextTool } from './translate-text.ts';
import { UpdateGlossaryTool } from './update-glossary.ts';
import { UploadFileTool } from './upload-file.ts';
import { ValidateTranslationsTool } from './validate-translations.ts';

type ToolClass = typeof McpTool;

export const TOOLS: readonly ToolClass[] = [
  InspectProjectTool,
  ReadTranslationsTool,
  PrepareTranslationPlanTool,
  ValidateTranslationsTool,
  ApplyTranslationsTool,
  AddKeyTool,
  DescribeKeysTool,
  AddLocaleTool,
  SetProjectContextTool,
  UploadFileTool,
  ImportFilesTool,
  ExportFilesTool,
  RevertRevisionTool,
  StatusTool,
  SourceQueryTool,
  TranslateTool,
  TranslateTextTool,
  GetTaskStatusTool,
  CancelTaskTool,
  ResumeTaskTool,
  QueryGlossaryTool,
  UpdateGlossaryTool,
  SetScheduleTool,
  ListLanguagesTool,
];

const definitions = new Map<ToolClass, Tool>();

/** Drops what costs tokens and tells a model nothing. */
function trimSchema({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (JSON.stringify(jsonSchema.propertyNames) === '{"type":"string"}') delete jsonSchema.propertyNames;
}

/** A tool as `tools/list` shows it. Built once per isolate. */
export function definitionOf(tool: ToolClass): Tool {
  let definition = definitions.get(tool);
  if (!definition) {
    const { name, title, description, annotations, inputSchema } = tool.metadata;
    const { $schema: _, ...schema } = z.toJSONSchema(inputSchema, { io: 'input', override: trimSchema });
    definition = {
      name,
      title,
      description,
      inputSchema: schema as Tool['inputSchema'],
      annotations: { title, ...annotations },
    };
    definitions.set(tool, definition);
  }
  return definition;
}
