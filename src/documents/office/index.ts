import type { DocumentFormat } from '../document.ts';
import { officeFormat } from './job.ts';
import { walkOdf } from './odf/document.ts';
import { walkDocx } from './ooxml/docx.ts';
import { walkPptx } from './ooxml/pptx.ts';
import { walkXlsx } from './ooxml/xlsx.ts';
import { walkRtf } from './rtf/document.ts';

export const OFFICE_FORMATS: DocumentFormat[] = [
  officeFormat('docx', 'Word', ['.docx', '.docm', '.dotx', '.dotm'], walkDocx),
  officeFormat('xlsx', 'Excel', ['.xlsx', '.xlsm', '.xltx', '.xltm'], walkXlsx),
  officeFormat('pptx', 'PowerPoint', ['.pptx', '.pptm', '.potx', '.potm', '.ppsx', '.ppsm'], walkPptx),
  officeFormat('odt', 'OpenDocument text', ['.odt', '.ott'], walkOdf('text')),
  officeFormat('ods', 'OpenDocument spreadsheet', ['.ods', '.ots'], walkOdf('spreadsheet')),
  officeFormat('odp', 'OpenDocument presentation', ['.odp', '.otp'], walkOdf('presentation')),
  officeFormat('rtf', 'Rich Text', ['.rtf'], walkRtf),
];
