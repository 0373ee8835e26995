import { McpInputError } from '../errors.ts';

/** The same for `target_languages` and `targetLang`, or `channel` and `channelId`. */
const gistOf = (name: string): string => name.toLowerCase().replace(/[_-]|(?<=lang)(uage)?s?$|id(?=s?$)/g, '');

/**
 * Unknown arguments are ignored, but one that was plainly meant as a known one is refused: without its `dry_run` or
 * `targetLangs`, a call would spend money on every language.
 */
export function assertSpelling(known: object, given: Record<string, unknown>): void {
  for (const name of Object.keys(given)) {
    if (name in known || given[name] === undefined) continue;
    const meant = Object.keys(known).find((each) => gistOf(each) === gistOf(name) && !(each in given));
    if (meant)
      throw new McpInputError(`This tool has no argument "${name}".`, { hints: [`Give "${meant}" in its place.`] });
  }
}
