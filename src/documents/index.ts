import type { DocumentFormat } from './document.ts';
import { OFFICE_FORMATS } from './office/index.ts';
import { TEXT_FORMATS } from './text/index.ts';

export const DOCUMENT_FORMATS: readonly DocumentFormat[] = [...OFFICE_FORMATS, ...TEXT_FORMATS];
