import type { DocumentFormat } from '../document.ts';

export const OFFICE_FORMATS: DocumentFormat[] = [];
