import type { DocumentFormat } from '../document.ts';
import { officeFormat } from './job.ts';
import { walkDocx } from './ooxml/docx.ts';
import { walkPptx } from './ooxml/pptx.ts';
import { walkXlsx } from './ooxml/xlsx.ts';

export const OFFICE_FORMATS: DocumentFormat[] = [
  officeFormat('docx', 'Word', ['.docx', '.docm', '.dotx', '.dotm'], walkDocx),
  officeFormat('xlsx', 'Excel', ['.xlsx', '.xlsm', '.xltx', '.xltm'], walkXlsx),
  officeFormat('pptx', 'PowerPoint', ['.pptx', '.pptm', '.potx', '.potm', '.ppsx', '.ppsm'], walkPptx),
];
