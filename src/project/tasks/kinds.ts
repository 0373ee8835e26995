import { documentTasks } from '../documents/kind.ts';
import { keyTasks } from './keys.ts';
import type { TaskKind } from './kind.ts';
import type { Scope, Task } from './task.ts';
import { textTasks } from './texts.ts';

const KINDS: Record<Scope['kind'], TaskKind> = { keys: keyTasks, texts: textTasks, document: documentTasks };

export const kindOf = ({ scope }: Task): TaskKind => KINDS[scope.kind];
