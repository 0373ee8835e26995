// Faults that a parser finds, before there is a message to compare.
import type { Definition } from './check.ts';

export const structure = {
  title: 'Syntax and files',
  codes: {
    icu_syntax: {
      finds: 'An ICU, Fluent, MessageFormat or vue-i18n text that its runtime would reject',
      grade: 'error',
      hint: "Keep the source's braces, names and keywords, and translate only the text between them.",
      unwaivable: true,
    },
    lone_apostrophe: {
      finds: 'An apostrophe in a shipped ICU or MessageFormat text that the runtime takes for a quote',
      grade: 'error',
      hint: 'Double it in the file, or apply the same text again and it is written correctly.',
    },
    placeholder_undeclared: {
      finds: 'A shipped Chrome message with a `$name$` that it does not define, which stops the extension from loading',
      grade: 'error',
      hint: 'Copy the source\'s "placeholders", or apply the same text again and they are copied.',
    },
    array_length: {
      finds: "An array of another length than the source's",
      grade: 'error',
      hint: 'Translate all of its items in one call.',
      unwaivable: true,
    },
    malformed_file: { finds: 'A file that cannot be read', grade: 'error', hint: 'Fix the file.', unwaivable: true },
  } satisfies Record<string, Definition>,
};
