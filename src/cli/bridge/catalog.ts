// The server's tools as a host sees them through the bridge, and what each asks of the bridge.
import type { Tool } from '@modelcontextprotocol/server';
import { type Schema, takesFiles, withPaths } from './local-paths.ts';

/** They mean nothing without an app. Any other tool is sent on, with the app's workspace if there is one. */
const NEED_AN_APP = new Set(
  `inspect_project read_translations prepare_translation_plan validate_translations apply_translations read_key_usage
  add_key pluralize_key describe_keys add_locale set_project_context import_files export_files revert_revision
  source_query translate set_schedule`.split(/\s+/),
);
/** They have nothing to do with the app's keys, so the folder is not searched for them. */
const LOOSE = new Set(
  'list_languages upload_file get_task_status cancel_task resume_task translate_text synthesize_speech'.split(' '),
);

export const USES_CODE = new Set(['read_key_usage', 'prepare_translation_plan', 'translate']);

export interface Traits {
  name: string;
  schema: Schema;
  needsApp: boolean;
  /** For text, documents and media. An app that is set up lends them its glossary and memory. */
  isLoose: boolean;
  isReadOnly: boolean;
  mayCallProvider: boolean;
  makesFiles: boolean;
  /** A host checks the results of such a tool, so nothing may be added to them. */
  hasOutputSchema: boolean;
}

export function traitsOf({ name, inputSchema, outputSchema, annotations }: Tool): Traits {
  const schema = inputSchema as Schema;
  const worksOnFiles = takesFiles(schema) && name !== 'update_glossary' && annotations?.destructiveHint === false;
  return {
    name,
    schema,
    needsApp: NEED_AN_APP.has(name),
    isLoose: LOOSE.has(name) || worksOnFiles,
    isReadOnly: annotations?.readOnlyHint === true,
    mayCallProvider: annotations?.openWorldHint !== false || name === 'resume_task',
    makesFiles: worksOnFiles || name === 'synthesize_speech',
    hasOutputSchema: !!outputSchema,
  };
}

/** The bridge does what such a sentence asks of the user. */
export const withoutSyncAdvice = (text: string): string =>
  text.replace(/(?<=\.) [^.\n]*`wordferry pu(?:ll|sh)`[^.\n]*\./g, '');

export function localTool(tool: Tool): Tool {
  const schema = withPaths(tool.inputSchema as Schema);
  const { projectId } = schema.properties ?? {};
  const properties = {
    ...schema.properties,
    ...(projectId && { projectId: { type: 'string', description: "Default: this folder's app" } }),
    ...(traitsOf(tool).makesFiles && {
      outputFolder: { type: 'string', description: 'Where outputs are saved. Default: beside their source' },
    }),
  };
  return {
    ...tool,
    ...(tool.description && { description: withoutSyncAdvice(tool.description) }),
    inputSchema: {
      ...schema,
      properties,
      ...(schema.required && { required: schema.required.filter((name) => name !== 'projectId') }),
    } as Tool['inputSchema'],
  };
}
