// Word's fields, which DOCX and RTF share. A field stays live; only the text that it last showed can be translated.
import type { Job, Place } from './job.ts';

/** These show the document's own words. Others show a number, a date, a name or data. */
const SHOWS_PROSE =
  /^(HYPERLINK|REF|STYLEREF|TOC|INDEX|TITLE|SUBJECT|COMMENTS|FORMTEXT|QUOTE|IF|AUTOTEXT|INCLUDETEXT)$/;

export interface Field {
  note: string;
  showsProse: boolean;
}

export function describeField(instruction: string): Field {
  const type = /[a-z]+/i.exec(instruction)?.[0].toUpperCase() ?? '';
  return { note: type === 'HYPERLINK' ? 'link' : `${type} field`.trim(), showsProse: SHOWS_PROSE.test(type) };
}

export function remarkOnField(job: Job, shown: string, { location }: Place): void {
  if (/\p{L}{3}/u.test(shown))
    job.remark(location, 'A field that shows a date, a name, a citation or other data keeps its text.');
}
