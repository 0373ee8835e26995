const BUCKETS = 1 << 16;
const PAIRS_PER_TEXT = 14;
/** A pair of words that more texts have than this tells little, so only the newest of them are looked at. */
const LONGEST_WALK = 60;
const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{N}]+/gu;
const STEM_LETTERS = 5;

/** Hashes of each word with the one before it, the text's two ends included. */
function wordPairs(text: string): number[] {
  const pairs = new Set<number>();
  let previous = 0;
  for (const word of text.slice(0, 200).toLowerCase().match(WORD)?.slice(0, PAIRS_PER_TEXT) ?? []) {
    let stem = 0;
    for (let at = 0; at < Math.min(word.length, STEM_LETTERS); at++)
      stem = Math.imul(stem ^ word.charCodeAt(at), 0x01000193);
    pairs.add(Math.imul(previous, 0x9e3779b1) ^ stem);
    previous = stem;
  }
  return previous === 0 ? [] : [...pairs.add(~previous)];
}

/**
 * Finds texts that share runs of words with a given one, at a cost that does not grow with their number. It is a hash
 * table in one typed array, since a Map of a million word pairs would not fit a Worker.
 */
export class TextIndex {
  readonly #heads = new Int32Array(BUCKETS);
  /** Three numbers a posting: its hash, its text's id, and where the next posting in its bucket is. */
  #postings = new Int32Array(3 * 4096);
  #end = 3;

  get bytes(): number {
    return this.#heads.byteLength + this.#postings.byteLength;
  }

  #bucketOf = (hash: number): number => (hash ^ (hash >>> 16)) & (BUCKETS - 1);

  #idsUnder(hash: number, visit: (id: number) => void): void {
    const postings = this.#postings;
    let at = this.#heads[this.#bucketOf(hash)] ?? 0;
    for (let steps = 0; at > 0 && steps < LONGEST_WALK; at = postings[at + 2] ?? 0, steps++)
      if (postings[at] === hash) visit(postings[at + 1] ?? 0);
  }

  /** `id` is a 32-bit checksum of the text. A text that is there already is not added again. */
  add(id: number, text: string): void {
    let isKnown = false;
    this.#idsUnder(id | 0, () => {
      isKnown = true;
    });
    if (isKnown) return;
    for (const hash of [id | 0, ...wordPairs(text)]) {
      if (this.#end === this.#postings.length) {
        const grown = new Int32Array(3 * Math.ceil(this.#end / 2));
        grown.set(this.#postings);
        this.#postings = grown;
      }
      const bucket = this.#bucketOf(hash);
      this.#postings[this.#end] = hash;
      this.#postings[this.#end + 1] = id;
      this.#postings[this.#end + 2] = this.#heads[bucket] ?? 0;
      this.#heads[bucket] = this.#end;
      this.#end += 3;
    }
  }

  /** The ids of the texts that share the most with this one. */
  near(text: string, most: number): number[] {
    const pairs = wordPairs(text);
    const ids: number[] = [];
    for (const hash of pairs) this.#idsUnder(hash, (id) => ids.push(id));
    const sorted = Int32Array.from(ids).sort();
    const needed = Math.max(1, Math.ceil(pairs.length * 0.4));
    const found: [id: number, votes: number][] = [];
    for (let start = 0, end = 1; start < sorted.length; end++) {
      if (sorted[end] === sorted[start]) continue;
      if (end - start >= needed) found.push([(sorted[start] ?? 0) >>> 0, end - start]);
      start = end;
    }
    return found
      .sort((a, b) => b[1] - a[1])
      .slice(0, most)
      .map(([id]) => id);
  }
}
