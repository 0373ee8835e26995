import { currentRequestId } from '../log.ts';
import type { DocumentWork, ReadRequest } from '../project/documents/work.ts';
import type { Made, MediaErrand, Phase } from '../project/media/work.ts';
import type { Batch, Outcome as BatchOutcome, Purse } from '../translate/batch.ts';
import { settle } from './clients.ts';
import type { Env } from './env.ts';
import type { Desk, Errand, Runner } from './runner.ts';

/** The runtime lets one invocation wait on six connections. That holds for a runner's, and for the project's to runners. */
const LANES = 6;
/** One more reads and builds documents. */
const MOST_RUNNERS = 5;
/** One call may use only so much CPU time and so many subrequests. */
const BATCHES_PER_SHIFT = 60;
/** A media job's step takes as much of them as this many batches. */
const MEDIA_WEIGHT = 10;

interface Lane extends PromiseWithResolvers<unknown> {
  purse: Purse;
}

/** One call to one runner, which lasts while it has batches. */
class Shift {
  readonly lanes = new Map<number, Lane>();
  readonly ended: Promise<void>;
  #errands: Errand[] = [];
  #wake: (() => void) | undefined;
  #count = 0;
  #isOver = false;

  constructor(runner: Runner) {
    const desk: Desk = {
      next: async () => {
        while (this.#errands.length === 0 && this.lanes.size > 0)
          await new Promise<void>((resolve) => (this.#wake = resolve));
        this.#isOver = this.lanes.size === 0;
        return this.#isOver ? undefined : this.#errands.shift();
      },
      reserve: async (id, sizes) => (await this.lanes.get(id)?.purse.reserve(sizes)) ?? { granted: [] },
      refund: async (id, characters) => this.lanes.get(id)?.purse.refund(characters),
      finish: async (id, outcome) => {
        this.lanes.get(id)?.resolve(settle(Promise.resolve(outcome)));
        this.lanes.delete(id);
        this.#wake?.();
      },
    };
    this.ended = runner.serve(desk).catch((error: unknown) => {
      this.#isOver = true;
      for (const { reject } of this.lanes.values()) reject(error);
      this.lanes.clear();
      this.#wake?.();
    });
  }

  get room(): number {
    return this.#isOver ? 0 : Math.min(LANES - this.lanes.size, BATCHES_PER_SHIFT - this.#count);
  }

  #send(errand: Errand): void {
    this.#errands.push(errand);
    this.#wake?.();
  }

  run(batch: Batch | MediaErrand, purse: Purse, signal: AbortSignal): Promise<unknown> {
    const id = this.#count;
    this.#count += 'phase' in batch ? MEDIA_WEIGHT : 1;
    const lane = { ...Promise.withResolvers<unknown>(), purse };
    this.lanes.set(id, lane);
    this.#send({ id, batch, requestId: currentRequestId() });
    const stop = (): void => this.#send({ id });
    signal.addEventListener('abort', stop);
    return lane.promise.finally(() => signal.removeEventListener('abort', stop));
  }
}

/** A project's runners. */
export class Crew {
  readonly #env: Env;
  readonly #name: string;
  readonly #shifts = new Map<number, Shift>();
  #lastDocument = Promise.resolve();

  constructor(env: Env, name: string) {
    this.#env = env;
    this.#name = name;
  }

  readonly documents: DocumentWork = {
    read: (request) => this.#withDocument('read', request),
    build: (request) => this.#withDocument('build', request),
  };

  /** One at a time, since each may take most of an isolate's memory. */
  #withDocument<Result>(step: keyof DocumentWork, request: ReadRequest): Promise<Result> {
    const result = this.#lastDocument.then(() =>
      settle<Result>(this.#runner('documents').document(step, request, currentRequestId())),
    );
    this.#lastDocument = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  }

  #runner = (name: string | number): Runner => this.#env.RUNNER.getByName(`${this.#name}/${name}`) as unknown as Runner;

  async run(batch: Batch, purse: Purse, signal: AbortSignal): Promise<BatchOutcome> {
    return ((await this.#lend(batch, purse, signal)) as BatchOutcome | undefined) ?? { results: [] };
  }

  async media<Name extends Phase>(errand: MediaErrand<Name>, purse: Purse, signal: AbortSignal): Promise<Made<Name>> {
    const made = await this.#lend(errand as MediaErrand, purse, signal);
    if (made === undefined) signal.throwIfAborted();
    return made;
  }

  /** Gives nothing if it was cancelled before a runner had room. */
  async #lend(batch: Batch | MediaErrand, purse: Purse, signal: AbortSignal): Promise<unknown> {
    while (!signal.aborted) {
      const shift = [...this.#shifts.values()].find(({ room }) => room > 0) ?? this.#hire();
      if (shift) return shift.run(batch, purse, signal);
      await Promise.race(
        [...this.#shifts.values()].flatMap(({ ended, lanes }) => [
          ended,
          ...Array.from(lanes.values(), ({ promise }) => promise.catch(() => undefined)),
        ]),
      );
    }
    return undefined;
  }

  #hire(): Shift | undefined {
    const number = Array.from({ length: MOST_RUNNERS }, (_, index) => index).find((index) => !this.#shifts.has(index));
    if (number === undefined) return undefined;
    const shift = new Shift(this.#runner(number));
    this.#shifts.set(number, shift);
    void shift.ended.then(() => this.#shifts.delete(number));
    return shift;
  }
}
