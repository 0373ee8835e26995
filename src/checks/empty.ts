import type { Inline } from '../message/pattern.ts';
import { defineFamily } from './check.ts';

const isBlank = (parts: readonly Inline[]): boolean =>
  parts.every((part) => typeof part === 'string' && part.trim() === '');

export const emptiness = defineFamily({
  title: 'Empty texts',
  codes: { empty: { finds: 'A blank text or form', grade: 'error', hint: 'Translate it, or leave this item out.' } },
  run({ variants }, report) {
    for (const { source, target, form } of variants) {
      if (isBlank(target) && !isBlank(source)) report('empty', 'The text is empty.', { form });
    }
  },
});
