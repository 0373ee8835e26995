import type { DocumentFormat } from '../document.ts';

export const TEXT_FORMATS: DocumentFormat[] = [];
