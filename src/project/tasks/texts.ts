import { contentHash } from '../../repo/files.ts';
import { isSuccess } from '../../translate/batch.ts';
import { textSyntaxId } from '../../translate/text-syntaxes.ts';
import { asJson, IN_LIST, jsonColumns } from '../database.ts';
import type { TaskKind } from './kind.ts';
import { type TextScope, updateTask } from './task.ts';
import { markDone } from './work.ts';

type Text = [index: number, text: string];

/** Translates loose texts. Their translations are remembered for their owner alone, and never reach the app's memory. */
export const textTasks: TaskKind = {
  plan: (_store, _task, _lang, given) => ({
    planned: (given as Text[]).map((item) => ({ item, characters: item[1].length, twin: item[1] })),
    kept: 0,
  }),

  load(store, { owner, engine, instructions, sourceLang, scope }, lang, items, inputs) {
    const { contentType } = scope as TextScope;
    const circumstances = JSON.stringify([owner, engine, instructions, sourceLang, lang, contentType, inputs]);
    const texts = (items as Text[]).map((item) => ({
      item,
      version: contentHash(circumstances + item[1]).slice(0, 32),
    }));
    const remembered = new Map(
      store.db.tuples<[string, string]>(
        `SELECT id, message FROM private_memory WHERE id ${IN_LIST}`,
        asJson(texts.map(({ version }) => version)),
      ),
    );
    const loaded = texts.map(({ item, version }) => {
      const [index, source] = item;
      const segment = {
        id: String(index),
        key: '',
        source,
        rules: {},
        syntax: textSyntaxId(source, contentType),
        reusable: remembered.get(version),
      };
      // The item has the source already.
      return { item, key: '', source: '', version, segment };
    });
    return { loaded, settled: [] };
  },

  async write(store, task, take) {
    const batches = await take();
    const paid = batches
      .flatMap(({ items }) => items)
      .flatMap(({ version, result }) =>
        isSuccess(result) && result.from === 'provider' ? [[version, Date.now(), result.message]] : [],
      );
    updateTask(store, task.id, (current) => {
      for (const batch of batches) markDone(store, current, batch);
      if (task.engine.provider !== 'pseudo')
        store.db.run(`INSERT OR REPLACE INTO private_memory SELECT ${jsonColumns(3)} FROM json_each(?)`, asJson(paid));
    });
  },
};
