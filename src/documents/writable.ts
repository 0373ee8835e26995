// oxlint-disable-next-line no-control-regex
const UNWRITABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** Without the characters that XML cannot hold. */
export const writable = (text: string): string => text.toWellFormed().replace(UNWRITABLE, '');
