import { callTasks } from '../calls/kind.ts';
import { documentTasks } from '../documents/kind.ts';
import { mediaTasks } from '../media/kind.ts';
import { keyTasks } from './keys.ts';
import type { BareKind, StepKind, TaskKind } from './kind.ts';
import type { Scope, Task } from './task.ts';
import { textTasks } from './texts.ts';

const KINDS: Record<Scope['kind'], TaskKind | StepKind | BareKind> = {
  keys: keyTasks,
  texts: textTasks,
  document: documentTasks,
  media: mediaTasks,
  call: callTasks,
};

export const kindOf = ({ scope }: Task): TaskKind | StepKind | BareKind => KINDS[scope.kind];

/** For a task that is known to have batches. */
export const batchKindOf = (task: Task): TaskKind => kindOf(task) as TaskKind;
