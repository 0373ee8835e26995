// Three-way merge of one file, member by member. Members are copied as they are written, so comments, metadata and
// fields that no format knows come along.
import { type Block, editBlock, type Member } from '../formats/shared/blocks.ts';
import { applySplices, lineEndOf, replaceSpan, type Span, type Splice } from '../formats/shared/splices.ts';

export type Side = 'local' | 'server';

export interface TextMerge {
  outline(text: string): Block;
  base: string | undefined;
  local: string;
  server: string;
  /** Versions that the server had between the base and now. The local file may have got a value from one through git. */
  earlier: readonly string[];
  prefer: Side | undefined;
}

/** One version of the file, seen at some depth. */
class Version {
  readonly text: string;
  readonly block: Block | undefined;
  readonly members = new Map<string, Member>();

  constructor(text: string, block: Block | undefined) {
    this.text = text;
    const repeats = new Map<string, number>();
    for (const member of block?.members ?? []) {
      const repeat = this.members.has(member.id) ? (repeats.get(member.id) ?? 1) : 0;
      if (repeat > 0) repeats.set(member.id, repeat + 1);
      const id = repeat > 0 ? `${member.id} (${repeat + 1})` : member.id;
      this.members.set(id, repeat > 0 ? { ...member, value: member.value, id } : member);
    }
    this.block = block && { ...block, members: [...this.members.values()] };
  }

  inside = (id: string): Version => new Version(this.text, this.members.get(id)?.block);

  piece(span: Span | undefined, value?: string): Piece | undefined {
    if (!span) return undefined;
    const raw = this.text.slice(span.start, span.end);
    return {
      ...span,
      raw,
      meaning: value ?? raw.replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : space)).trim(),
    };
  }
}

interface Piece extends Span {
  raw: string;
  /** The same for two pieces that only a formatter tells apart. */
  meaning: string;
}

interface Versions {
  base: Version;
  local: Version;
  server: Version;
  earlier: Version[];
}

type Picker = (version: Version) => Piece | undefined;

const flatMeaning = ({ id, value, block }: Member): string | undefined =>
  block
    ? `${id}{${block.members
        .map((each) => `${JSON.stringify(each.id)}:${flatMeaning(each)}`)
        .sort()
        .join()}}`
    : value;

const whole =
  (id: string): Picker =>
  (version) => {
    const member = version.members.get(id);
    return version.piece(member, member && flatMeaning(member));
  };

const body =
  (id: string): Picker =>
  (version) => {
    const member = version.members.get(id);
    return version.piece(member && { start: member.bodyStart ?? member.start, end: member.end }, member?.value);
  };

const comment =
  (id: string): Picker =>
  (version) => {
    const member = version.members.get(id);
    return version.piece({ start: member?.start ?? 0, end: member?.bodyStart ?? member?.start ?? 0 });
  };

/** What comes before an XML root's `>`. Namespaces are left to the format, which declares those that get used. */
const head: Picker = (version) => {
  const { text, block } = version;
  if (!block || block.separator || block.isBare) return undefined;
  const end = block.open - (block.expansion ? 0 : 1);
  return version.piece(
    { start: 0, end },
    text
      .slice(0, end)
      .replace(/\sxmlns:\w+="[^"]*"/g, '')
      .replace(/\s+/g, ''),
  );
};

class Merger {
  readonly splices: Splice[] = [];
  readonly conflicts: string[][] = [];
  readonly #prefer: Side | undefined;
  readonly #lineEnd: string;
  readonly #unit: string;

  constructor({ local, server, prefer }: TextMerge) {
    this.#prefer = prefer;
    this.#lineEnd = lineEndOf(local, server);
    this.#unit = [local, server].map((text) => /\n([ \t]+)["<]/.exec(text)?.[1]).find(Boolean) ?? '  ';
  }

  /** Nothing where both sides changed the piece differently. */
  #winner({ base, local, server, earlier }: Versions, pick: Picker): Side | undefined {
    const [was, ours, theirs] = [base, local, server].map((version) => pick(version)?.meaning);
    if (theirs === was || theirs === ours) return 'local';
    return ours === was || earlier.some((version) => pick(version)?.meaning === ours) ? 'server' : undefined;
  }

  #settle(versions: Versions, pick: Picker, path: string[]): Side {
    const winner = this.#winner(versions, pick);
    if (!winner) this.conflicts.push(path);
    return winner ?? this.#prefer ?? 'local';
  }

  #copy(piece: Piece): string {
    return piece.raw.replace(/\r?\n/g, this.#lineEnd);
  }

  mergePiece(versions: Versions, pick: Picker, path: string[]): void {
    const [ours, theirs] = [pick(versions.local), pick(versions.server)];
    if (ours && theirs && this.#settle(versions, pick, path) === 'server')
      this.splices.push(replaceSpan(ours, this.#copy(theirs)));
  }

  mergeBlock(versions: Versions, path: string[]): void {
    const { base, local, server, earlier } = versions;
    const add = new Map<string, string>();
    const remove = new Set<string>();
    for (const id of new Set([...server.members.keys(), ...base.members.keys()])) {
      const [was, ours, theirs] = [base, local, server].map(({ members }) => members.get(id));
      if (was && theirs && base.text.slice(was.start, was.end) === server.text.slice(theirs.start, theirs.end))
        continue;
      const inner = [...path, id];
      const isVacant = !theirs || theirs.isEmpty;
      if (ours?.block && (theirs?.block || (isVacant && !this.#winner(versions, whole(id))))) {
        const inside = (version: Version): Version => version.inside(id);
        this.mergeBlock(
          { base: inside(base), local: inside(local), server: inside(server), earlier: earlier.map(inside) },
          inner,
        );
      } else if (ours && theirs) {
        this.mergePiece(versions, comment(id), inner);
        this.mergePiece(versions, ours.block || theirs.block ? whole(id) : body(id), inner);
      } else if (this.#settle(versions, whole(id), inner) === 'server') {
        const piece = whole(id)(server);
        if (piece) add.set(id, this.#copy(piece));
        else remove.add(id);
      }
    }
    if (!local.block) return;
    const edit = { add, remove, order: server.members.keys() };
    for (const splice of editBlock(local.text, local.block, edit, { lineEnd: this.#lineEnd, unit: this.#unit }))
      this.splices.push(splice);
  }
}

/** The local text with the server's changes. Where both changed a member, `prefer` decides, and its path is reported. */
export function mergeText(merge: TextMerge): { text: string; conflicts: string[][] } {
  const version = (text: string | undefined): Version =>
    new Version(text ?? '', text === undefined ? undefined : merge.outline(text));
  const versions = {
    base: version(merge.base),
    local: version(merge.local),
    server: version(merge.server),
    earlier: merge.earlier.map(version),
  };
  const merger = new Merger(merge);
  if (merge.base !== undefined) merger.mergePiece(versions, head, ['(the top of the file)']);
  merger.mergeBlock(versions, []);
  return { text: applySplices(merge.local, merger.splices), conflicts: merger.conflicts };
}

/** An item stays unless a side removed it, so sets never conflict. */
export function mergeSets<Item>(
  base: Item[] | undefined,
  local: Item[] | undefined,
  server: Item[] | undefined,
): Item[] {
  const [before, here, there] = [new Set(base), new Set(local), new Set(server)];
  return [...here.union(there)].filter((item) => !before.has(item) || (here.has(item) && there.has(item)));
}
