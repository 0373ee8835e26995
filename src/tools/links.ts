import { type Signed, seal } from '../auth/signing.ts';
import type { ToolContext } from './mcp-tool.ts';

export const downloadUrl = async (
  { access, origin }: ToolContext,
  projectId: string,
  spec: Signed['download']['spec'],
): Promise<string> =>
  `${origin}/downloads/${await seal(access.env, 'download', { maker: access.identity, projectId, spec })}`;
