import { type McpRequestContext, ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { createMcpHandler } from 'agents/mcp/server';
import manifest from '../../package.json' with { type: 'json' };
import { currentRequestId } from '../log.ts';
import type { ToolContext } from '../tools/mcp-tool.ts';
import { INSTRUCTIONS, PROMPTS, renderPrompt } from '../tools/prompts.ts';
import { definitionOf, findTool, type TOOLS, toolsIn } from '../tools/registry.ts';
import type { AppContext, Handlers } from './context.ts';
import { listViews, readView } from './mcp-apps.ts';

const INFO = { name: 'wordferry', title: 'Wordferry', version: manifest.version };
const OPTIONS = {
  instructions: INSTRUCTIONS,
  capabilities: {
    tools: { listChanged: false },
    prompts: { listChanged: false },
    resources: { listChanged: false },
    extensions: { 'io.modelcontextprotocol/ui': {} },
  },
};

const unknown = (what: string, name: string): ProtocolError =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no ${what} "${name}".`, {
    requestId: currentRequestId(),
  });

/** The low-level server, because the SDK's own validation would answer bad arguments in another shape than ours. */
function createServer({ authInfo }: McpRequestContext): Server {
  const { context, tools } = (authInfo?.extra ?? {}) as { context: ToolContext; tools: typeof TOOLS };
  const server = new Server(INFO, OPTIONS);
  server.setRequestHandler('tools/list', () => ({
    tools: tools.filter((tool) => tool.isOpenTo(context.access)).map(definitionOf),
  }));
  server.setRequestHandler('tools/call', ({ params }) => {
    const tool = findTool(params.name);
    if (!tool) throw unknown('tool', params.name);
    return tool.handle(context, params.arguments);
  });
  server.setRequestHandler('prompts/list', () => ({ prompts: PROMPTS.map(({ steps: _, ...prompt }) => prompt) }));
  server.setRequestHandler('prompts/get', ({ params }) => {
    const prompt = PROMPTS.find(({ name }) => name === params.name);
    if (!prompt) throw unknown('prompt', params.name);
    return {
      description: prompt.description,
      messages: [{ role: 'user', content: { type: 'text', text: renderPrompt(prompt, params.arguments) } }],
    };
  });
  server.setRequestHandler('resources/list', () => ({ resources: listViews(context) }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params }) => {
    const view = await readView(context, params.uri);
    if (!view) throw unknown('resource', params.uri);
    return { contents: [view] };
  });
  return server;
}

// The host has been checked by then, and any origin may call, since only a bearer credential counts.
const handler = createMcpHandler(createServer, { route: '/mcp', corsOptions: false, allowedOriginHostnames: '*' });

async function serve(c: AppContext): Promise<Response> {
  const { access, origin, mountPath } = c.var;
  const context: ToolContext = { access, origin, mountPath };
  const authInfo = {
    token: '',
    clientId: access.caller.memberId,
    scopes: access.caller.scopes,
    extra: { context, tools: toolsIn(c.req.query('tools')) },
  };
  // Parsed once here; the SDK would otherwise parse it for each protocol era that it considers.
  const parsedBody: unknown = c.req.method === 'POST' ? await c.req.json().catch(() => null) : undefined;
  if (parsedBody !== null) return handler.fetch(c.req.raw, { authInfo, parsedBody });
  return c.json(
    {
      jsonrpc: '2.0',
      id: null,
      error: {
        code: ProtocolErrorCode.ParseError,
        message: 'The body is not JSON.',
        data: { requestId: currentRequestId() },
      },
    },
    400,
  );
}

export const mcpHandlers = { 'POST /mcp': serve, 'GET /mcp': serve, 'DELETE /mcp': serve } satisfies Handlers;
