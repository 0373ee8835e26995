import { ROUNDS, shown, WARM_UPS } from './results.ts';

/** One project of the data set, and one column of a table. */
export interface Size {
  keys: number;
  keysPerFile: number;
  projectId: string;
  title: string;
}

const KEYS_PER_FILE = 500;

/** Reads a list such as `5000,50000,50000/1`, where `/1` puts all keys in one file. */
export const parseSizes = (list: string): Size[] =>
  list.split(',').map((text) => {
    const [keys = 0, files] = text.split('/').map(Number);
    return {
      keys,
      keysPerFile: files ? keys / files : Math.min(keys, KEYS_PER_FILE),
      projectId: `app-${text.replace('/', '-in-')}`,
      title: `${shown(keys)} keys${files ? `, ${files} file${files === 1 ? '' : 's'}` : ''}`,
    };
  });

/** The names of 100 keys that follow each other: other ones in each round, until they run out. */
export const hundredKeys = ({ keys, keysPerFile }: Size, round: number): string[] =>
  Array.from({ length: 100 }, (_, index) => (round * 100 + index) % keys).map(
    (at) => `key${Math.floor(at / keysPerFile)}_${at % keysPerFile}`,
  );

/** A write to one large file takes seconds, and varies little. */
export const roundsFor = ({ keysPerFile }: Size): number => WARM_UPS + (keysPerFile > KEYS_PER_FILE ? 1 : ROUNDS);
