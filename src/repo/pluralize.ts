// Turns a key with one text into one with plural forms, where it stands in its file.
import { McpInputError } from '../errors.ts';
import type { Format, NewKey } from '../formats/format.ts';
import { type Block, editBlock, type Member } from '../formats/shared/blocks.ts';
import { applySplices, lineEndOf } from '../formats/shared/splices.ts';
import { type Forms, sameMessage } from '../message/message.ts';
import { Bundle } from './bundle.ts';
import { annotate, assertSound, placeForMessage, reopen, rewrite } from './edit-source.ts';
import { unverified } from './edit-translations.ts';
import { writeTextFile } from './files.ts';
import { type Key } from './parsed-source.ts';

interface Found {
  block: Block;
  member: Member;
}

/** The innermost member of a file's outline around an offset. */
function memberAt(block: Block | undefined, offset: number): Found | undefined {
  const member = block?.members.find(({ start, end }) => start <= offset && offset < end);
  return block && member && (memberAt(member.block, offset) ?? { block, member });
}

function without(format: Format, text: string, offset: number): string {
  const found = memberAt(format.outline(text), offset);
  if (!found) return text;
  const edit = { add: new Map(), remove: new Set([found.member.id]), order: [] };
  return applySplices(text, editBlock(text, found.block, edit, { lineEnd: lineEndOf(text), unit: '' }));
}

const reread = ({ files, layout, place, file }: Bundle, text: string): Bundle =>
  new Bundle(files, layout, place, { ...file, text }, '');

const refusal = (key: NewKey, reason: string): McpInputError =>
  new McpInputError(`"${key.name}" cannot become a plural. ${reason}`);

function added(bundle: Bundle, plural: NewKey): string {
  const reason = bundle.source.refuseKey(plural);
  if (reason) throw refusal(plural, reason);
  return bundle.source.add([plural]);
}

/** In most formats, adding a key that exists sets its value. Others put the plural beside it, or cannot write one. */
function overwritten(bundle: Bundle, key: Key, plural: NewKey): string | undefined {
  const text = bundle.source.add([plural]);
  const { source, keys } = reread(bundle, text);
  const isInPlace = keys.size === bundle.keys.size && source.skipped.length === bundle.source.skipped.length;
  return isInPlace && typeof keys.get(key.id)?.message === 'object' ? text : undefined;
}

/** Has the format write the plural as a new key, and puts what it wrote in the old one's place, under its comment. */
function replaced(bundle: Bundle, key: Key, plural: NewKey): string {
  const { format } = bundle.place.set;
  const { text } = bundle.file;
  const rest = without(format, text, key.offset);
  const grown = reread(bundle, added(reread(bundle, rest), plural));
  const offset = grown.source.entries.find(({ name }) => name === key.name)?.offset ?? -1;
  const [old, fresh] = [memberAt(format.outline(text), key.offset), memberAt(format.outline(grown.file.text), offset)];
  if (!old || !fresh) throw unverified(bundle.place.path, `"${key.name}" would be lost.`);
  const others = new Set(old.block.members.filter((each) => each !== old.member).map(({ id }) => id));
  const members = fresh.block.members.filter(({ id }) => !others.has(id));
  const entry = grown.file.text.slice(members[0]?.start, members.at(-1)?.end);
  return applySplices(text, [{ start: old.member.bodyStart ?? old.member.start, end: old.member.end, text: entry }]);
}

/** They would belong to no key, which Android's lint takes for an error. */
async function removeTranslations(bundle: Bundle, key: Key): Promise<void> {
  for (const lang of bundle.languages) {
    const target = await bundle.target(lang);
    const offset = target.translations.get(key.id)?.translation.offset;
    if (!target.file || offset === undefined) continue;
    const text = without(bundle.place.set.format, target.file.text, offset);
    const left = bundle.source.read(text, lang);
    target.translations.delete(key.id);
    for (const [id, { key: other, translation }] of target.translations)
      if (!sameMessage(left.get(id)?.message, translation.message))
        throw unverified(target.path, `"${other.name}" would differ.`);
    await writeTextFile(bundle.files, target.path, { ...target.file, text });
    await bundle.saveStamps(target);
  }
}

function assertPlain({ place }: Bundle, key: Key, plural: NewKey): void {
  if (typeof key.message !== 'string') throw refusal(plural, 'It is one already.');
  if (key.group) throw refusal(plural, 'It is part of an array, or one of several variants.');
  if (place.set.format.bilingual)
    throw refusal(plural, `${place.path} is extracted from code: use the plural call there, and extract it again.`);
}

/**
 * Where the plural is still the same entry of the file, its translations stay and become stale. Where the format files
 * a plural as another entry, they are removed.
 */
export async function pluralize(bundle: Bundle, key: Key, forms: Forms): Promise<void> {
  const { files, layout } = bundle;
  const plural = { name: key.name, message: forms };
  assertPlain(bundle, key, plural);
  const place = placeForMessage(layout, bundle.place, forms);
  const home = place.path === bundle.place.path ? bundle : await Bundle.open(files, layout, place);
  assertSound(home, plural);

  const write = async (each: Bundle, text: string): Promise<Bundle> => {
    const rewritten = await rewrite(each, text);
    if (each === bundle) rewritten.before.delete(key.id);
    return reopen(rewritten);
  };
  if (home !== bundle) await write(bundle, without(bundle.place.set.format, bundle.file.text, key.offset));
  const text =
    home === bundle ? (overwritten(bundle, key, plural) ?? replaced(bundle, key, plural)) : added(home, plural);
  const next = await write(home, text);
  const made = next.keys.values().find(({ id, name }) => name === key.name && (id === key.id || !home.keys.has(id)));
  if (!made || !sameMessage(made.message, next.analyse(made).normalize(forms, layout.config.sourceLang)))
    throw unverified(place.path, `"${key.name}" would differ.`);

  if (home !== bundle || made.id !== key.id) await removeTranslations(bundle, key);
  const note = { description: key.description, maxLength: key.rules.maxLength };
  if (made.description !== note.description || made.rules.maxLength !== note.maxLength)
    await annotate(files, layout, place, new Map([[made.id, note]]));
}
