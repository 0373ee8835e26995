import { DurableObject } from 'cloudflare:workers';
import { TEAM_OPERATIONS, type TeamOperations } from '../team/operations.ts';
import { OWNER_TEAM } from '../team/rights.ts';
import { TeamStore } from '../team/store.ts';
import { type Outcome, outcomeOf } from './clients.ts';
import type { Env } from './env.ts';

/** A team's members, keys and projects. It is asked on every call, so a change to any of them holds at once. */
export class Team extends DurableObject<Env> {
  #store: TeamStore | undefined;

  run(name: keyof TeamOperations, input: unknown, requestId?: string): Promise<Outcome> {
    return outcomeOf(requestId, () => {
      const { storage, id } = this.ctx;
      // Anyone can name a team in a made-up key. Such a team answers nothing and stores nothing.
      const exists = (): boolean =>
        storage.sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'members'").toArray().length > 0;
      if (!this.#store && id.name !== OWNER_TEAM && name !== 'found' && !exists()) return undefined;
      this.#store ??= new TeamStore(storage, id.name ?? '', this.env);
      return TEAM_OPERATIONS[name](this.#store, input as never);
    });
  }
}
