import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { startLocalServer } from '../../src/cli/local-server.ts';
import { startAudioEngines } from '../support/audio-engines.ts';
import { connect } from '../support/client.ts';
import { customPackage } from '../support/custom-package.ts';
import { honest, startEngines } from '../support/engines.ts';
import { scratchFolder } from '../support/folder.ts';
import { agingStatements } from '../support/stored.ts';
import { api, createTeam } from '../support/team.ts';
import { User } from './user.ts';

const MOST_TRIES = 3;
/** Far more than any trial needs, and less than a lock that nobody gives back would last. */
const PATIENCE_MS = 100_000;

export const eventually = (check) => vi.waitFor(check, { timeout: PATIENCE_MS, interval: 100 });

/** One team, with one user and one fault. */
class Trial {
  /** What the user was told, before calling again. */
  failures = [];
  /** The texts that providers have answered. */
  paid = [];
  requests = 0;

  constructor(site, { teamId, key }) {
    Object.assign(this, { site, teamId, key, user: new User(this, teamId) });
  }

  get connection() {
    return { origin: this.site.server.origin, key: this.key };
  }

  connect = async () => void (this.mcp = await connect(this.connection));
  control = (name, input) => api(this.site.server, 'POST', `/faults/${name}`, { teamId: this.teamId, ...input });
  begin = (fault) => this.control('begin', { fault });
  untilStruck = (times = 1) =>
    eventually(async () => expect((await this.control('report')).struck).toBeGreaterThanOrEqual(times));

  /** May wait, and may give a reply in place of the provider's own. */
  intercept = async () => undefined;

  async providerAsked(texts) {
    const reply = await this.intercept(this.requests++);
    if (!reply) this.paid.push(...texts);
    return reply;
  }

  async attempt(_kind, send) {
    for (let tries = 1; ; tries++) {
      try {
        return await send({ ...this.connection, mcp: this.mcp });
      } catch (error) {
        // Before a tool is reached, the failure is the body of an HTTP error.
        if (tries === MOST_TRIES || !(error.retryable || error.message.includes('"retryable":true'))) throw error;
        this.failures.push(error);
      }
    }
  }

  /** Has a project's daily housekeeping done as if that many days had passed. */
  async tidy(projectId, days) {
    const statements = agingStatements(days).map(([, statement]) => statement);
    await this.control('tidy', { projectId, statements });
    await eventually(async () => expect(await this.control('isTidying', { projectId })).toBe(false));
  }
}

/** For one test file: a server that runs `faulty-worker.js`, whose providers are the mocks. */
export function faultyServer() {
  const trials = [];
  const asked = (texts) => trials.find(({ teamId }) => texts[0].includes(teamId)).providerAsked(texts);
  const site = {
    /** The project `shop` has been pushed. */
    async newTrial() {
      const trial = new Trial(site, await createTeam([], site.server));
      trials.push(trial);
      await trial.connect();
      await trial.user.pushFolder();
      return trial;
    },
    /** Afterwards no file is in memory, and each has to be read from R2. */
    async restart() {
      await site.server?.stop();
      const { packageRoot, data, engines, audio } = site;
      const settings = { ...engines.settings, ...audio.settings('elevenlabs', 'compatible-audio') };
      site.server = await startLocalServer({ port: 0, data, packageRoot, settings });
    },
  };
  beforeAll(async () => {
    site.packageRoot = await customPackage('test/faults/faulty-worker.js');
    Object.assign(site, { data: scratchFolder(), engines: await startEngines(), audio: await startAudioEngines() });
    site.engines.answer = async (request) => (await asked(request.items.map(({ text }) => text))) ?? honest(request);
    site.audio.intercept = async ({ body }) => body && asked([body.text]);
    await site.restart();
  });
  afterAll(async () => {
    await site.server.stop();
    site.engines.stop();
    site.audio.stop();
  });
  return site;
}

/** Some at a time. Gives a line for each item that failed or never ended. */
export async function failuresAmong(items, work) {
  const failures = [];
  const queue = items.entries();
  const giveUp = () => sleep(PATIENCE_MS, undefined, { ref: false }).then(() => expect.fail('It never ended.'));
  const drain = async () => {
    for (const [index, item] of queue)
      await Promise.race([work(item, index), giveUp()]).catch(({ message }) =>
        failures.push(`${JSON.stringify(item)}: ${message.slice(0, 300)}`),
      );
  };
  await Promise.all(Array.from({ length: 8 }, drain));
  return failures;
}

/** Sets up a trial for each fault and, once nothing is left in memory, runs them. */
export async function tryEach(site, faults, run, prepare) {
  const trials = [];
  const setUp = async (_, index) => {
    trials[index] = await site.newTrial();
    await prepare?.(trials[index]);
  };
  expect(await failuresAmong(faults, setUp)).toEqual([]);
  await site.restart();
  const runOne = async (fault, index) => {
    await trials[index].connect();
    await trials[index].begin(fault);
    await run(trials[index], fault);
  };
  expect(await failuresAmong(faults, runOne)).toEqual([]);
}

function effectsAt(step, when) {
  const [place] = step.split(':');
  const objects = { Worker: [], Runner: ['Runner', 'Project'] }[place] ?? [place];
  // An eviction before an R2 operation is one after the step before it.
  return step.includes('R2.') ? ['fail', ...(when === 'after' ? objects : [])] : objects;
}

/** Every fault that can strike at one of these steps. */
export const faultsAt = (steps) =>
  steps.flatMap((step, index) => {
    const nth = steps.slice(0, index).filter((each) => each === step).length;
    // Every call begins with this one.
    if (step === 'Team: admit' && nth > 1) return [];
    return ['before', 'after'].flatMap((when) => effectsAt(step, when).map((effect) => ({ step, nth, when, effect })));
  });
