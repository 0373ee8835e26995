const [CLEAR, END, FIRST, CODES] = [256, 257, 258, 4096];

/**
 * The LZW of TIFF and PDF (ISO 32000-2, 7.4.4). It fills `out` as far as it can, and gives the length of the whole.
 * The libraries' own have no bounds, and one never ends on some damage.
 */
export function unpackLzw(data: Uint8Array, out: Uint8Array, earlyChange = 1): number {
  // Each entry is a stretch of what is already unpacked.
  const [starts, lengths] = [new Uint32Array(CODES), new Uint32Array(CODES)];
  let [total, next, last] = [0, FIRST, 0];
  for (let bit = 0; bit + 9 <= data.length * 8; ) {
    const width = Math.min(12, 32 - Math.clz32(next + earlyChange));
    const at = bit >> 3;
    const window = ((data[at] ?? 0) << 16) | ((data[at + 1] ?? 0) << 8) | (data[at + 2] ?? 0);
    const code = (window >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      [next, last] = [FIRST, 0];
      continue;
    }
    if (last > 0 && next < CODES) {
      starts[next] = total - last;
      lengths[next++] = last + 1;
    }
    if (code >= next) throw new Error('An LZW code is not in the table.');
    last = code < CLEAR ? 1 : (lengths[code] as number);
    const [from, end] = [starts[code] as number, Math.min(last, out.length - total)];
    for (let index = 0; index < end; index++) out[total + index] = code < CLEAR ? code : (out[from + index] as number);
    total += last;
  }
  return total;
}
