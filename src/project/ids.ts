import { McpInputError } from '../errors.ts';

/** `app@feature` is a workspace of the project `app`. */
export const baseProject = (projectId: string): string => projectId.split('@', 1)[0] ?? projectId;
export const isWorkspace = (projectId: string): boolean => projectId.includes('@');

export const badProjectId = (projectId: string): McpInputError =>
  new McpInputError(`"${projectId}" cannot be a project's id.`, {
    hints: ['Use up to 64 letters, digits, ".", "_" or "-".'],
  });

/** Plan, file and task ids carry their project, so that later calls need no `projectId`. */
export const newScopedId = (projectId: string): string =>
  `${projectId}:${crypto.randomUUID().replaceAll('-', '').slice(-12)}`;
export const projectOfId = (id: string): string => id.slice(0, Math.max(0, id.lastIndexOf(':')));
