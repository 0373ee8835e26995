import { readFile } from 'node:fs/promises';
import type { Resources } from '../../src/resources.ts';

const built = (path: string) => readFile(new URL(`../../dist/${path}`, import.meta.url));
const modules = new Map();

/** What the Worker has, for running its pure code on Node. */
export const resources: Resources = {
  asset: (path) => built(`assets/${path}`).catch(() => undefined),
  wasm: (name) => modules.get(name) ?? modules.set(name, built(`${name}.wasm`).then(WebAssembly.compile)).get(name),
};
