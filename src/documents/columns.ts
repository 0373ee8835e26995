/** A spreadsheet's name for a column: 1 is A, and 27 is AA. */
export const columnLetters = (number: number): string =>
  number > 0 ? columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26)) : '';
