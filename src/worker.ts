import './load-zod.ts';
import { ProjectObject } from './durable/project.ts';
import { callDeferred } from './tools/deferred-calls.ts';

/** Tools are above the objects, so they are handed down here. */
export class Project extends ProjectObject {
  protected override readonly callTool = callDeferred;
}

export { Runner } from './durable/runner.ts';
export { Team } from './durable/team.ts';
export { app as default } from './http/app.ts';
