import type { Settings } from '../settings.ts';
import type { ProjectObject } from './project.ts';
import type { Runner } from './runner.ts';
import type { Team } from './team.ts';

export interface Env extends Settings {
  TEAM: DurableObjectNamespace<Team>;
  PROJECT: DurableObjectNamespace<ProjectObject>;
  RUNNER: DurableObjectNamespace<Runner>;
  FILES: R2Bucket;
  ASSETS: Fetcher;
  OAUTH_KV: KVNamespace;
}
