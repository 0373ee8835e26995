// Follows running tasks, so that what they make reaches the disk although nobody asks again.

import { setTimeout as sleep } from 'node:timers/promises';
import { isActive } from '../../project/tasks/status.ts';
import type { Connection } from '../connection.ts';
import { reportTasks } from '../tasks.ts';
import type { Ledger } from './ledger.ts';
import type { Work } from './outputs.ts';
import type { Upstream } from './upstream.ts';

const WAIT_SECONDS = 2;
const TASKS_PER_CALL = 20;
const ATTEMPTS = 5;

export interface FollowerOptions {
  upstream: Upstream;
  ledger: Ledger;
  /** The same for each bridge of these folders and this server, so that the next one goes on. */
  owner: string;
  deliver: (connection: Connection, task: Work) => Promise<unknown>;
}

export class Follower {
  readonly #options: FollowerOptions;
  #isAtWork = false;

  constructor(options: FollowerOptions) {
    this.#options = options;
  }

  /** Also takes up those that an earlier bridge left. */
  follow(taskIds: readonly string[] = []): void {
    const { ledger, owner } = this.#options;
    for (const id of taskIds) ledger.set('following', id, owner);
    if (!this.#isAtWork && this.#open().length > 0) void this.#run();
  }

  /** A bridge that was killed in the middle of a call has left no note of that call's task. */
  async adopt(connection: Connection, projectId: string): Promise<void> {
    const { tasks } = await reportTasks(connection, { projectId });
    this.follow(tasks.filter(isActive).map(({ taskId }) => taskId));
  }

  #open = (): string[] => this.#options.ledger.idsWith('following', this.#options.owner).slice(0, TASKS_PER_CALL);

  async #poll(connection: Connection): Promise<void> {
    const { ledger, deliver } = this.#options;
    for (let ids = this.#open(); ids.length > 0; ids = this.#open()) {
      const { tasks, unknown } = await reportTasks(connection, { taskIds: ids, waitSeconds: WAIT_SECONDS });
      for (const id of unknown) ledger.delete('following', id);
      for (const task of tasks) {
        await deliver(connection, task);
        if (!isActive(task)) ledger.delete('following', task.taskId);
      }
    }
  }

  async #run(): Promise<void> {
    this.#isAtWork = true;
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      try {
        await this.#options.upstream.use('any', (connection) => this.#poll(connection));
        break;
      } catch (error) {
        console.error(`A task could not be followed: ${(error as Error).message}`);
        await sleep(1000 * 2 ** attempt);
      }
    }
    this.#isAtWork = false;
  }
}
