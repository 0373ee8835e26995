import type { Inline } from '../message/pattern.ts';
import { defineFamily } from './check.ts';

const isBlank = (parts: readonly Inline[]): boolean =>
  parts.every((part) => typeof part === 'string' && part.trim() === '');

export const emptiness = defineFamily({
  title: 'Empty texts',
  codes: { empty: { finds: 'A blank text or form', grade: 'error', hint: 'Translate it, or leave this item out.' } },
  run({ variants }, report) {
    for (const { source, target, form } of variants) {
      // A space is a fair translation of a thousands separator.
      const isSeparator =
        target.some(Boolean) && source.every((part) => typeof part === 'string' && !/[\p{L}\d]/u.test(part));
      if (isBlank(target) && !isBlank(source) && !isSeparator) report('empty', 'The text is empty.', { form });
    }
  },
});
