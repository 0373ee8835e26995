import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startAudioEngines } from '../support/audio-engines.ts';
import { connect } from '../support/client.ts';
import { startEngines } from '../support/engines.ts';
import { scratchFolder } from '../support/folder.ts';
import { startServer } from '../support/server.ts';
import { ageBy } from '../support/stored.ts';
import { audit } from './audit.ts';
import { expectWholeHistory, leftovers, untilCollected } from './collected.ts';
import { randomFor, SEED } from './seed.ts';
import { User } from './user.ts';

const KILLS = Number(process.env.WORDFERRY_FAULT_KILLS) || 200;
const TARGETS = ['apply', 'push', 'strings', 'apply', 'push', 'document', 'import', 'strings', 'speech', 'upload'];

/** A server that is killed and started again. Calls wait while it is down, and until it has been audited. */
class World {
  data = scratchFolder();
  /** The kinds of the calls that the last kill cut off. */
  interrupted = new Set();
  #open = Promise.withResolvers();
  #durations = new Map();
  #onCall;

  constructor(settings) {
    this.settings = settings;
  }

  async start() {
    const server = await startServer(this.data, this.settings);
    this.server = { ...server, mcp: await connect(server) };
  }

  open() {
    this.interrupted.clear();
    this.#open.resolve(this.server);
  }

  async kill() {
    const { server } = this;
    if (server.isKilled) return;
    server.isKilled = true;
    this.#open = Promise.withResolvers();
    await server.stop('SIGKILL');
    await server.mcp.client.close();
  }

  /** Resolves when a call of this kind has run for that share of its usual time. One that is over sooner is let go. */
  partWayThrough(target, share) {
    return new Promise((resolve) => {
      this.#onCall = (kind) => {
        if (kind !== target) return undefined;
        const timer = setTimeout(resolve, share * (this.#durations.get(kind) ?? 0));
        return () => clearTimeout(timer);
      };
    });
  }

  async attempt(kind, send) {
    for (;;) {
      const server = await this.#open.promise;
      const [start, onEnd] = [performance.now(), this.#onCall?.(kind)];
      try {
        const result = await send(server);
        const duration = performance.now() - start;
        this.#durations.set(kind, (duration + (this.#durations.get(kind) ?? duration)) / 2);
        return result;
      } catch (error) {
        if (!server.isKilled) throw error;
        this.interrupted.add(kind);
      } finally {
        onEnd?.();
      }
    }
  }
}

test(`${KILLS} kills lose no answered write, tear no file, part no index from its files and strand no task`, async () => {
  const [engines, audio] = await Promise.all([startEngines(), startAudioEngines()]);
  const settings = { ...engines.settings, ...audio.settings('elevenlabs'), WORDFERRY_DAILY_CHARACTERS: '1000000000' };
  const world = new World(settings);
  await world.start();
  onTestFinished(async () => {
    await world.kill();
    engines.stop();
    audio.stop();
  });
  world.open();
  const user = new User(world);
  await user.pushFolder();

  let isOver = false;
  const habits = [
    user.apply,
    user.push,
    () => user.import().then(() => user.translate()),
    () => user.translateDocument(),
    () => user.speak(),
  ];
  for (const habit of habits) await habit();
  const working = Promise.all(
    habits.map(async (habit, index) => {
      for (const random = randomFor(`habit ${index}`); !isOver; await sleep(random() * 100)) await habit();
    }),
  );

  const random = randomFor('kills');
  const tally = { onTarget: 0, interrupted: {}, unansweredButWritten: {} };
  for (let kill = 0; kill < KILLS; kill++) {
    const target = TARGETS[kill % TARGETS.length];
    await Promise.race([working, world.partWayThrough(target, random())]);
    await world.kill();
    engines.reset();
    await world.start();
    const count = (counts, kinds) => [...kinds].forEach((kind) => (counts[kind] = (counts[kind] ?? 0) + 1));
    count(tally.unansweredButWritten, await audit(world.server.mcp, user));
    count(tally.interrupted, world.interrupted);
    tally.onTarget += Number(world.interrupted.has(target));
    world.open();
  }
  isOver = true;
  await working;
  console.log(`Seed ${SEED}:`, JSON.stringify({ ...tally, writes: user.writes }));
  expect(tally.onTarget).toBeGreaterThanOrEqual(KILLS * 0.75);
  expect(Object.keys(tally.unansweredButWritten)).not.toEqual([]);

  // These include the tasks whose ids were never heard.
  const { tasks } = await world.server.mcp.call('get_task_status', { projectId: 'shop', waitSeconds: 50 });
  const loose = await world.server.mcp.call('get_task_status', { projectId: 'default', waitSeconds: 50 });
  expect(new Set([...tasks, ...loose.tasks].map(({ status }) => status))).toEqual(new Set(['Done']));
  await world.kill();
  expect(leftovers(world.data)).toContain('uploads');
  ageBy(world.data, 8);
  await world.start();
  await untilCollected(world.data);
  await expectWholeHistory(world.server);
  await audit(world.server.mcp, user);
}, 3_600_000);
