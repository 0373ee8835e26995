import { isSuccess } from '../../translate/batch.ts';
import { textSyntaxId } from '../../translate/text-syntaxes.ts';
import { memoryId, type Remembered, recall, remember } from '../memory/private.ts';
import { resultsInWork } from './entries.ts';
import type { TaskKind } from './kind.ts';
import { type TextScope, updateTask } from './task.ts';
import { markDone } from './work.ts';

type Text = [index: number, text: string];

/** Translates loose texts. Their translations never reach the app's memory. */
export const textTasks: TaskKind<TextScope> = {
  ...resultsInWork,

  plan: (_store, _task, _lang, given) => ({
    planned: (given as Text[]).map((item) => ({ item, characters: item[1].length, twin: item[1] })),
    kept: 0,
  }),

  load(store, { owner, engine, instructions, sourceLang, scope: { contentType } }, lang, items, inputs) {
    const texts = (items as Text[]).map((item) => ({
      item,
      version: memoryId(owner, engine, instructions, sourceLang, lang, contentType, inputs, item[1]),
    }));
    const remembered = recall(
      store,
      texts.map(({ version }) => version),
    );
    const loaded = texts.map(({ item, version }) => {
      const [index, source] = item;
      const segment = {
        id: String(index),
        key: '',
        source,
        rules: {},
        syntax: textSyntaxId(source, contentType),
        reusable: remembered.get(version)?.message,
      };
      // The item has the source already.
      return { item, key: '', source: '', version, segment };
    });
    return { loaded, settled: [] };
  },

  async write(store, task, take) {
    const batches = await take();
    updateTask(store, task.id, (current) => {
      for (const batch of batches) {
        markDone(store, current, batch);
        const paid = batch.items.flatMap(({ version, result }): [string, Remembered][] =>
          isSuccess(result) && result.from === 'provider'
            ? [[version, { message: result.message, isMachine: true }]]
            : [],
        );
        if (task.engine.provider !== 'pseudo') remember(store, task.created, paid);
      }
    });
  },
};
