import type { Settings } from '../../settings.ts';
import type { Batch, Grant, Outcome, Purse } from '../../translate/batch.ts';
import type { DocumentRequest } from '../documents/translate-documents.ts';
import type { DocumentWork } from '../documents/work.ts';
import type { Made, MediaErrand, Phase } from '../media/work.ts';
import type { Knowledge, KnowledgeQuery } from '../memory/knowledge.ts';
import type { ToolCall } from '../tasks/task.ts';
import type { Actor } from './store.ts';

/** A request to spend, on behalf of a member who may have lost the right since they started the work. */
export interface Spending {
  maker: Pick<Actor, 'memberId' | 'keyId'>;
  writes: boolean;
  sizes: number[];
}

/** What a project needs from outside its own storage. The Project object provides it. */
export interface Host {
  settings: Settings;
  /** Asks another project of the team. */
  consult(projectId: string, query: KnowledgeQuery): Promise<Knowledge>;
  spend(spending: Spending): Promise<Grant>;
  refund(characters: number): Promise<void>;
  /** The request variant that an endpoint accepts, shared by the team. Given one, it is stored. */
  variant(endpoint: string, learned?: string): Promise<string | undefined>;
  /** Runs the pipeline in a Runner object. */
  run(batch: Batch, purse: Purse, signal: AbortSignal): Promise<Outcome>;
  /** Likewise for a media job. */
  media<Name extends Phase>(errand: MediaErrand<Name>, purse: Purse, signal: AbortSignal): Promise<Made<Name>>;
  documents: DocumentWork;
  /** Through here, so that one kind of task can start another without the kinds importing what runs them. */
  translateDocuments(request: DocumentRequest, actor: Actor): Promise<{ taskId: string }[]>;
  callTool(call: ToolCall, maker: Actor): Promise<object>;
  /** Has `wake` called at that time or soon after, across restarts. */
  wakeAt(time: number): Promise<void>;
}
