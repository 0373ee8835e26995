import { DurableObject } from 'cloudflare:workers';
import { Lifecycle } from 'agents/lifecycle';
import { Scheduler } from 'agents/schedules';
import { dropObjectsUnder } from '../project/blobs.ts';
import { dropExpired, isIdleWorkspace, noteUse } from '../project/housekeeping.ts';
import { OPERATIONS, type OperationName } from '../project/operations.ts';
import { type Actor, Store } from '../project/store.ts';
import { DAY_MS } from '../project/tasks/task.ts';
import { wake } from '../project/wake.ts';
import { type Outcome, onAlarm, outcomeOf, projectClient, SYSTEM, teamClient } from './clients.ts';
import { Crew } from './crew.ts';
import type { Env } from './env.ts';

/** One project or branch workspace, named `team/project`. */
export class Project extends DurableObject<Env> {
  readonly scheduler = new Scheduler({
    callbacks: { tidy: () => onAlarm(() => this.#tidy()), wake: (time: number) => onAlarm(() => this.#wake(time)) },
  });
  readonly lifecycle = Lifecycle.install(this).use(this.scheduler);
  readonly #teamId: string;
  readonly #store: Store;
  /** The earliest wake-up that this instance has asked for and not had. */
  #nextWake = Number.POSITIVE_INFINITY;
  /** The scheduler would take a request for this same time as met by the wake-up that is running. */
  #lastWake = 0;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    const [teamId = '', projectId = ''] = this.lifecycle.name.split(/\/(.*)/s);
    const team = teamClient(env, teamId);
    const crew = new Crew(env, this.lifecycle.name);
    this.#teamId = teamId;
    this.#store = new Store({
      storage: ctx.storage,
      bucket: env.FILES,
      teamId,
      projectId,
      host: {
        settings: env,
        consult: (other, query) => projectClient(env, teamId, other, SYSTEM)('consult', query),
        spend: (spending) => team('spend', { ...spending, projectId }),
        refund: (characters) => team('refund', characters),
        variant: (endpoint, learned) => team('variant', { endpoint, learned }),
        run: (batch, purse, signal) => crew.run(batch, purse, signal),
        media: (errand, purse, signal) => crew.media(errand, purse, signal),
        documents: crew.documents,
        translateDocuments: (request, actor) => OPERATIONS.translateDocuments(this.#store, request, actor),
        wakeAt: (time) => this.#wakeAt(time),
      },
    });
  }

  run(name: OperationName, input: unknown, actor: Actor, requestId?: string): Promise<Outcome> {
    return outcomeOf(requestId, async () => {
      if (noteUse(this.#store)) await this.scheduler.every(DAY_MS / 1000, 'tidy');
      return OPERATIONS[name](this.#store, input as never, actor);
    });
  }

  async #wakeAt(wanted: number): Promise<void> {
    // The scheduler counts in seconds, and would round down.
    const time = Math.ceil(Math.max(wanted, Date.now(), this.#lastWake + 1) / 1000) * 1000;
    if (time >= this.#nextWake) return;
    await this.scheduler.set(new Date(time), 'wake', time, { idempotent: true });
    this.#nextWake = Math.min(this.#nextWake, time);
  }

  #wake(time: number): Promise<void> {
    this.#lastWake = time;
    this.#nextWake = Number.POSITIVE_INFINITY;
    return wake(this.#store);
  }

  async #tidy(): Promise<void> {
    const store = this.#store;
    // Waking too, in case the scheduler has given up on a wake-up that kept failing.
    if (!isIdleWorkspace(store)) return dropExpired(store).finally(() => this.#wake(Date.now()));
    await teamClient(this.env, this.#teamId)('removeProject', store.projectId);
    await this.ctx.blockConcurrencyWhile(async () => {
      await dropObjectsUnder(store.bucket, store.prefix);
      await this.ctx.storage.deleteAll();
      await this.ctx.storage.sync();
      // What is in memory describes data that no longer exists.
      this.ctx.abort('The workspace expired.');
    });
  }
}
