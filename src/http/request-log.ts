import type { MiddlewareHandler } from 'hono';
import { log, type Trace, traced } from '../log.ts';
import { OWNER } from '../team/rights.ts';
import type { AppContext, AppEnv } from './context.ts';

export const REQUEST_ID_HEADER = 'X-Request-Id';

function writeLine(c: AppContext, { fields }: Trace, started: number): void {
  const { status } = c.res;
  const { teamId, memberId, keyId } = c.get('access')?.caller ?? {};
  const level = fields.code === 'INTERNAL' || status === 500 ? 'error' : fields.code ? 'warn' : 'info';
  log(level, 'request', {
    ...fields,
    status,
    ms: Date.now() - started,
    team: teamId,
    member: memberId,
    // That of the owner's key is made from the key.
    key: keyId?.startsWith(OWNER) ? OWNER : keyId,
  });
}

/** Gives each request an id and one line in the log. The line has the route's pattern, since a URL can hold a token. */
export const logRequest: MiddlewareHandler<AppEnv> = (c, next) =>
  traced(undefined, async (trace) => {
    const started = Date.now();
    await next();
    // The second way copies the response. That of a route in a user's own app may be immutable.
    if (trace.fields.route) c.res.headers.set(REQUEST_ID_HEADER, trace.requestId);
    else c.header(REQUEST_ID_HEADER, trace.requestId);
    if (trace.running) c.executionCtx.waitUntil(trace.running.then(() => writeLine(c, trace, started)));
    else writeLine(c, trace, started);
  });
