import { DurableObject } from 'cloudflare:workers';
import { oneAtATime } from '../media/one-at-a-time.ts';
import type { BuildRequest, DocumentWork, ReadRequest } from '../project/documents/work.ts';
import type { MediaErrand } from '../project/media/work.ts';
import type { Batch, Grant } from '../translate/batch.ts';
import { translateBatch } from '../translate/pipeline.ts';
import { type Outcome, outcomeOf } from './clients.ts';
import { documentWork } from './documents.ts';
import type { Env } from './env.ts';
import { doMedia } from './media.ts';
import { resourcesOf } from './resources.ts';

/** A batch or a media job's step to run or, with none, one to stop. */
export interface Errand {
  id: number;
  batch?: Batch | MediaErrand;
  requestId?: string | undefined;
}

/** A runner's line to the project that it works for. These calls travel inside the project's own call to it. */
export interface Desk {
  /** Waits for the next errand. None ends the shift. */
  next(): Promise<Errand | undefined>;
  reserve(id: number, sizes: number[]): Promise<Grant>;
  refund(id: number, characters: number): Promise<void>;
  finish(id: number, outcome: Outcome): Promise<void>;
}

/** Makes provider calls, with six connections of its own, and reads and builds documents. It stores nothing. */
export class Runner extends DurableObject<Env> {
  document(step: keyof DocumentWork, request: ReadRequest, requestId?: string): Promise<Outcome> {
    return outcomeOf(requestId, step, () =>
      oneAtATime<unknown>(() => documentWork(this.env.FILES, resourcesOf(this.env))[step](request as BuildRequest)),
    );
  }

  async serve(desk: Desk): Promise<void> {
    const running = new Map<number, AbortController>();
    const run = async (
      id: number,
      batch: Batch | MediaErrand,
      signal: AbortSignal,
      requestId?: string,
    ): Promise<void> => {
      const purse = {
        reserve: (sizes: number[]) => desk.reserve(id, sizes),
        refund: (characters: number) => desk.refund(id, characters),
      };
      const outcome = await outcomeOf(requestId, 'batch', () =>
        'phase' in batch
          ? doMedia(this.env, batch, purse, signal)
          : translateBatch(batch, { settings: this.env, purse, signal }),
      );
      running.delete(id);
      await desk.finish(id, outcome);
    };
    try {
      for (let errand = await desk.next(); errand; errand = await desk.next()) {
        const { id, batch, requestId } = errand;
        const abort = running.get(id) ?? new AbortController();
        if (!batch) abort.abort();
        else {
          running.set(id, abort);
          // If the project is gone, `next` says so too.
          run(id, batch, abort.signal, requestId).catch(() => undefined);
        }
      }
    } finally {
      for (const abort of running.values()) abort.abort();
    }
  }
}
