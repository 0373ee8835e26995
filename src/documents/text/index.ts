// Each reader is loaded when a file needs it, so that the Worker starts without their parsers.
import type { DocumentFormat } from '../document.ts';
import { openText, type TextReader } from './text-format.ts';

const textFormat = (
  id: string,
  title: string,
  extensions: string[],
  load: () => Promise<TextReader>,
): DocumentFormat => ({
  id,
  title,
  extensions,
  open: async (bytes, options) => openText(bytes, options, await load()),
});

export const TEXT_FORMATS: DocumentFormat[] = [
  textFormat('txt', 'Plain text', ['.txt', '.text'], async () => (await import('./plain.ts')).reader),
  textFormat('html', 'HTML', ['.html', '.htm'], async () => (await import('./markup/html.ts')).reader),
  textFormat('xhtml', 'XHTML', ['.xhtml', '.xht'], async () => (await import('./markup/html.ts')).xhtmlReader),
];
