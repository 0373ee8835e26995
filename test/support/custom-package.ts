import { globSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { scratchFolder } from './folder.ts';
import { ROOT } from './server.ts';

/** A package root whose Worker is this file. */
export async function customPackage(entry = 'test/support/custom-worker.js') {
  const packageRoot = scratchFolder();
  mkdirSync(join(packageRoot, 'dist'));
  for (const path of globSync(['wrangler.toml', 'dist/{index.js,assets,*.wasm}'], { cwd: ROOT }))
    symlinkSync(join(ROOT, path), join(packageRoot, path));
  await build({
    entryPoints: [join(ROOT, entry)],
    outfile: join(packageRoot, 'dist/worker.js'),
    bundle: true,
    format: 'esm',
    alias: { wordferry: './index.js' },
    external: ['./index.js', 'node:*'],
  });
  return packageRoot;
}
