// PDFium only ever reads. When it writes a page, it loses spot colours and gradients.
import { init, type WrappedPdfiumModule } from '@embedpdf/pdfium';
import type { Resources } from '../../resources.ts';

export type Pdfium = WrappedPdfiumModule & { pdfium: { HEAPU8: Uint8Array } };

/** An instance's memory never shrinks, so each job has its own. */
export async function startPdfium(resources: Resources): Promise<Pdfium> {
  const module = await resources.wasm('pdfium');
  const engine = await init({
    locateFile: (name: string) => name,
    // Its decoders' complaints can quote the file.
    print: () => undefined,
    printErr: () => undefined,
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      receive(instance);
      return instance.exports;
    },
  });
  engine.PDFiumExt_Init();
  return engine as Pdfium;
}

/** Calls `use` with each page of a PDF. */
export function withPages<Result>(
  engine: Pdfium,
  bytes: Uint8Array,
  use: (page: number, index: number) => Result,
): Result[] {
  const { malloc, free } = engine.pdfium.wasmExports;
  const address = malloc(bytes.length);
  engine.pdfium.HEAPU8.set(bytes, address);
  const document = engine.FPDF_LoadMemDocument(address, bytes.length, '');
  try {
    return Array.from({ length: engine.FPDF_GetPageCount(document) }, (_, index) => {
      const page = engine.FPDF_LoadPage(document, index);
      try {
        return use(page, index);
      } finally {
        engine.FPDF_ClosePage(page);
      }
    });
  } finally {
    engine.FPDF_CloseDocument(document);
    free(address);
  }
}
