// In reStructuredText a link's words, a title and the order of links are all names. These keep them valid.
import type { Draft, Translated, Translations } from '../draft.ts';
import { collapseSpace, type Inline, type Markup, marksOf, type Range } from '../pieces.ts';

const normalize = (name: string): string => collapseSpace(name).trim().toLowerCase();

export const quoteName = (name: string): string => (/^_|[:`]/.test(name) ? `\`${name.replaceAll('`', '\\`')}\`` : name);

export class References {
  readonly #used = new Set<string>();
  readonly #defined = new Set<string>();
  /** The targets that links with an address of their own define. A translated link no longer does. */
  readonly #embedded = new Map<string, string>();
  readonly #anonymousLinks: { links: Markup[]; translated: Translated<Inline[]> | undefined }[] = [];
  readonly #anonymousTargets: { draft: Draft; range: Range }[] = [];

  use(name: string): void {
    this.#used.add(normalize(name));
  }

  define(name: string): void {
    this.#defined.add(normalize(name));
  }

  embed(name: string, address: string): void {
    this.#embedded.set(normalize(name), address);
  }

  /** Whether a link leads to this name, and nothing but a title or another link defines it. */
  needsTarget(name: string): boolean {
    return this.#used.has(normalize(name)) && !this.#defined.has(normalize(name));
  }

  addAnonymousLinks(links: Markup[], translated: Translated<Inline[]> | undefined): void {
    if (links.length > 0) this.#anonymousLinks.push({ links, translated });
  }

  addAnonymousTarget(draft: Draft, range: Range): void {
    this.#anonymousTargets.push({ draft, range });
  }

  /** Call it when the whole file has been read. */
  finish(draft: Draft): void {
    this.#reorderAnonymousTargets();
    const targets = [...this.#embedded].filter(([name]) => this.needsTarget(name));
    if (targets.length === 0) return;
    const added = targets.map(([name, address]) => `.. _${quoteName(name)}: ${address}\n`).join('');
    const { length } = draft.text;
    draft.edit({ start: 0, end: length }, ({ copy }) => {
      const text = copy(0, length);
      return text === draft.text ? undefined : `${text.trimEnd()}\n\n${added}`;
    });
  }

  /** The first anonymous link takes the first anonymous target, so the targets follow links that change places. */
  #reorderAnonymousTargets(): void {
    let first = 0;
    for (const { links, translated } of this.#anonymousLinks) {
      const targets = this.#anonymousTargets.slice(first, (first += links.length));
      const orderOf = (translations: Translations): Markup[] =>
        marksOf(translated?.(translations) ?? [])
          .map(({ code }) => code)
          .filter((code) => links.includes(code));
      if (links.length < 2) continue;
      targets.forEach(({ draft, range }, index) =>
        draft.edit(range, ({ translations }) => {
          const link = orderOf(translations)[index];
          const target = link && targets[links.indexOf(link)];
          return target && target.draft.text.slice(target.range.start, target.range.end);
        }),
      );
    }
  }
}
