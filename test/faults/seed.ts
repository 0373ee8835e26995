import { createHash } from 'node:crypto';

export const SEED = process.env.WORDFERRY_FAULT_SEED || '1';

/** Numbers from 0 to 1. Each name has its own series, so that one user's timing does not shift another's. */
export function randomFor(name) {
  let count = 0;
  return () => createHash('sha256').update(`${SEED} ${name} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}
