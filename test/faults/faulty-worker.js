// The real Worker, with every R2 operation and every call between objects made a step at which a test can bring about
// a fault. Each team has its own, so that many can be tried at once. Locally all objects share this module.
import { setTimeout as sleep } from 'node:timers/promises';
import * as wordferry from 'wordferry';

/** By team: the steps so far, the objects that took them, and the fault. */
const trials = new Map();

/** Of the project that a step's path is in or, given only a team, of all. */
function evict(env, kind, path) {
  const [teamId, projectId] = path.split('/');
  const names = [...trials.get(teamId).objects[kind]].filter((name) => !projectId || name.split('/')[1] === projectId);
  return Promise.allSettled(names.map((name) => env[kind.toUpperCase()].getByName(name).evict()));
}

/** `fault` is `{ step, nth, when, effect, times }`. Its effect is to `fail`, to `hold`, or to evict a class's objects. */
async function strike(env, trial, path) {
  const { effect } = trial.fault;
  trial.struck++;
  if (effect === 'fail') throw new Error('We encountered an internal error. Please try again. (10001)');
  if (effect === 'hold') while (trial.fault) await sleep(10);
  else await evict(env, effect, path);
}

async function step(env, path, name, work) {
  const trial = trials.get(path.split('/')[0]);
  if (!trial) return work();
  const nth = trial.steps.filter((each) => each === name).length;
  trial.steps.push(name);
  const isDue = ({ fault }, when) =>
    fault?.step === name && fault.when === when && nth >= fault.nth && nth < fault.nth + (fault.times ?? 1);
  if (isDue(trial, 'before')) await strike(env, trial, path);
  const result = await work();
  if (isDue(trial, 'after')) await strike(env, trial, path);
  return result;
}

function withSteps(env, place) {
  const stepsOf = (target, keyOf, methods) =>
    Object.fromEntries(
      methods.map((method) => [
        method,
        (...args) => {
          const key = keyOf(...args);
          const [, , folder, , inner] = key.split('/');
          const name = `${place}: R2.${method} ${folder}${inner ? ' part' : ''}`;
          return step(env, key, name, () => target[method](...args));
        },
      ]),
    );
  // Of several keys the shortest, since their order follows random ids and a step needs one name in every trial.
  const keyOf = (first) => first.prefix ?? [first].flat().sort((a, b) => a.length - b.length)[0] ?? '';
  const FILES = {
    ...stepsOf(env.FILES, keyOf, ['head', 'get', 'put', 'delete', 'list', 'createMultipartUpload']),
    resumeMultipartUpload: (key, id) =>
      stepsOf(env.FILES.resumeMultipartUpload(key, id), () => key, ['uploadPart', 'complete', 'abort']),
  };
  return { ...env, FILES };
}

const evictable = (kind, Base) =>
  class extends Base {
    constructor(ctx, env) {
      super(ctx, withSteps(env, kind));
    }

    evict() {
      this.ctx.abort('Evicted by a test.');
    }

    step(name, work) {
      const { name: path } = this.ctx.id;
      trials.get(path.split('/')[0])?.objects[kind].add(path);
      return step(this.env, path, `${kind}: ${name}`, work);
    }
  };

export class Team extends evictable('Team', wordferry.Team) {
  run(name, ...rest) {
    return this.step(name, () => super.run(name, ...rest));
  }
}

export class Project extends evictable('Project', wordferry.Project) {
  run(name, ...rest) {
    return this.step(name, () => super.run(name, ...rest));
  }

  /** Runs statements that move its times back, and has the daily housekeeping done now. */
  async tidyAfter(statements) {
    await this.step('tidy', async () => {
      for (const statement of statements) this.ctx.storage.sql.exec(statement);
      await this.scheduler.set(new Date(), 'tidy');
    });
  }

  async isTidying() {
    return (await this.scheduler.list()).some(({ callback, type }) => callback === 'tidy' && type !== 'interval');
  }
}

export class Runner extends evictable('Runner', wordferry.Runner) {
  document(name, ...rest) {
    return this.step(name, () => super.document(name, ...rest));
  }

  serve(desk, ...rest) {
    const stepped = ['reserve', 'refund', 'finish'].map((name) => [
      name,
      (...args) => this.step(name, () => desk[name](...args)),
    ]);
    return super.serve({ ...desk, ...Object.fromEntries(stepped) }, ...rest);
  }
}

const CONTROLS = {
  begin({ teamId, fault }) {
    const objects = { Team: new Set(), Project: new Set(), Runner: new Set() };
    trials.set(teamId, { fault, steps: [], struck: 0, objects });
  },
  report: ({ teamId }) => trials.get(teamId),
  heal: ({ teamId }) => void (trials.get(teamId).fault = undefined),
  evict: ({ teamId, kind }, env) => evict(env, kind, teamId),
  tidy: ({ teamId, projectId, statements }, env) =>
    env.PROJECT.getByName(`${teamId}/${projectId}`).tidyAfter(statements),
  isTidying: ({ teamId, projectId }, env) => env.PROJECT.getByName(`${teamId}/${projectId}`).isTidying(),
  objects: async ({ teamId }, env) => (await env.FILES.list({ prefix: `${teamId}/` })).objects.map(({ key }) => key),
};

export default {
  async fetch(request, env, ctx) {
    const [, control] = /^\/faults\/(\w+)$/.exec(new URL(request.url).pathname) ?? [];
    if (!control) return wordferry.default.fetch(request, withSteps(env, 'Worker'), ctx);
    return Response.json((await CONTROLS[control](await request.json(), env)) ?? null);
  },
};
