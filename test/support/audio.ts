import { afterAll, beforeAll, beforeEach } from 'vitest';
import { isActive } from '../../src/project/tasks/status.ts';
import { startAudioEngines } from './audio-engines.ts';
import { connect } from './client.ts';
import { taskOf, uploadFile } from './documents.ts';
import { folderFor, scratchFolder } from './folder.ts';
import { startServer } from './server.ts';
import { createTeam } from './team.ts';

export const fileOf = async ({ outputs }, name) =>
  Buffer.from(await (await fetch(outputs.find((output) => output.name.endsWith(name)).downloadUrl)).arrayBuffer());

/** For one test file: a server of its own with these audio engines, all of them the mock, and a new team for each test. */
export function audioServer(...ids) {
  const world = {
    start: () => startServer(world.data, world.engines.settings(...ids)),
    /** The task once it has ended, with its result's fields. */
    async transcribe(name, bytes, args = {}) {
      const { taskId } = await world.mcp.call('transcribe_audio', {
        fileId: await uploadFile(world.mcp, name, bytes),
        ...args,
      });
      let task = await taskOf(world.mcp, taskId);
      while (isActive(task)) task = await taskOf(world.mcp, taskId);
      return { ...task, ...task.result };
    },
    folder: (files) => folderFor(world.team, files),
  };
  beforeAll(async () => {
    Object.assign(world, { engines: await startAudioEngines(), data: scratchFolder() });
    world.server = await world.start();
  });
  beforeEach(async () => {
    world.engines.reset();
    world.team = await createTeam([], world.server);
    world.mcp = await connect(world.team);
  });
  afterAll(async () => {
    await world.server.stop();
    world.engines.stop();
  });
  return world;
}
