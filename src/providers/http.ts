import type * as z from 'zod';
import { httpFault, ProviderFault } from './faults.ts';

/** Adds the API's path to a configured URL, less whatever start of it the URL already ends in. */
export function endpointUrl(base: string, path: string): URL {
  const url = new URL(base);
  const given = url.pathname.replace(/\/+$/, '');
  const starts = Array.from(`${path}/`.matchAll(/\//g), ({ index }) => path.slice(0, index));
  url.pathname = given + path.slice(starts.findLast((start) => given.endsWith(start))?.length);
  return url;
}

/** A bare origin stands for the API's usual path on it. */
export const baseUrl = (url: string, usualPath: string): string =>
  new URL(url).pathname === '/' ? new URL(usualPath, url).href : url;

export const unreachable = (): ProviderFault => new ProviderFault('transient', 'the connection failed');

/** Sends JSON or a form. Redirects are not followed, since the key would go with them. */
export async function post<Reply>(
  url: URL,
  { headers, body, signal }: { headers?: Record<string, string>; body: object; signal: AbortSignal },
  reply: z.ZodType<Reply>,
): Promise<Reply> {
  const content =
    body instanceof URLSearchParams
      ? { body }
      : { body: JSON.stringify(body), headers: { ...headers, 'Content-Type': 'application/json' } };
  const [response, text] = await fetch(url, { method: 'POST', redirect: 'manual', signal, ...content })
    .then(async (each) => [each, await each.text()] as const)
    .catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw httpFault(response.status, response.headers, text);
  return readReply(text, reply);
}

export function readReply<Reply>(text: string, reply: z.ZodType<Reply>): Reply {
  try {
    return reply.parse(JSON.parse(text));
  } catch {
    throw new ProviderFault('unreadable', 'the answer was cut short or is not the JSON that was asked for');
  }
}
