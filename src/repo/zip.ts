import { Buffer } from 'node:buffer';
import { crc32, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';

const [STORED, DEFLATED] = [0, 8];

/** Writes a zip a part at a time. The checksums and the packing are the runtime's, which is several times faster than fflate. */
export class ZipWriter {
  readonly #chunks: Uint8Array[] = [];
  readonly #zip = new Zip((error, chunk) => {
    if (error) throw error;
    this.#chunks.push(chunk);
  });

  add(filename: string, bytes: Uint8Array, { deflates = false } = {}): void {
    const entry: ZipInputFile = {
      filename,
      size: bytes.length,
      crc: crc32(bytes),
      compression: deflates ? DEFLATED : STORED,
    };
    this.#zip.add(entry);
    entry.ondata?.(null, (deflates ? deflateRawSync(bytes, { level: 1 }) : bytes) as Uint8Array<ArrayBuffer>, true);
  }

  /** What has been written since the last call. */
  take(): Uint8Array {
    return Buffer.concat(this.#chunks.splice(0));
  }

  end(): Uint8Array {
    this.#zip.end();
    return this.take();
  }
}
