import { onTestFinished } from 'vitest';
import { serveOnLoopback } from './loopback.ts';

/** Serves until the test ends, and returns the origin. */
export async function listen(handler) {
  const { origin, stop } = await serveOnLoopback(handler);
  onTestFinished(stop);
  return origin;
}
