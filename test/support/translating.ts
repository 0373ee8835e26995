import { afterAll, beforeAll, beforeEach } from 'vitest';
import { taskOf } from './documents.ts';
import { startEngines } from './engines.ts';
import { scratchFolder } from './folder.ts';
import { createProject, json } from './project.ts';
import { startServer } from './server.ts';

const NOUNS = 'apple basket candle drawer engine folder garden hammer island jacket kettle ladder magnet'.split(' ');

/** Distinct texts, every third with a placeholder. */
export const sentences = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => {
      const [first, second, third] = [1, 13, 169].map((unit) => NOUNS[Math.floor(index / unit) % 13]);
      return [`k${index}`, `Move the ${first} from the ${second} into the ${third}${index % 3 ? '' : ' of {{name}}'}.`];
    }),
  );

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** For one test file: a server of its own, whose providers are all the mock. */
export function translatingServer(settings = {}) {
  const world = {
    /** An i18next project with these source texts and translations. */
    async app(source, translations = { de: {} }, server = world.server) {
      const files = Object.entries({ en: source, ...translations }).map(([lang, texts]) => [
        `locales/${lang}.json`,
        json(texts),
      ]);
      const project = await createProject(Object.fromEntries(files), [], server);
      const task = (taskId, waitSeconds = 30) => taskOf(project.mcp, taskId, waitSeconds);
      return { ...project, task, file: async (lang = 'de') => JSON.parse(await project.text(`locales/${lang}.json`)) };
    },
    start: () => startServer(world.data, { ...world.engines.settings, ...settings }),
  };
  beforeAll(async () => {
    Object.assign(world, { engines: await startEngines(), data: scratchFolder() });
    world.server = await world.start();
  });
  beforeEach(() => void world.engines.reset());
  afterAll(async () => {
    await world.server.stop();
    world.engines.stop();
  });
  return world;
}
