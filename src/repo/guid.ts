// A key's guid is a number in storage, and 13 hex digits to callers.
export const showGuid = (guid: number): string => guid.toString(16).padStart(13, '0');
export const readGuid = (text: string): number | undefined =>
  /^[\da-f]{13}$/.test(text) ? Number.parseInt(text, 16) : undefined;
