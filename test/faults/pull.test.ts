import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { Checkout } from '../../src/cli/checkout.ts';
import { Folder, pushedApp } from '../support/folder.ts';
import { json } from '../support/project.ts';

const FILES = ['en', 'de', 'it'].map((lang) => [`locales/${lang}/app.json`, json({ a: `A ${lang}`, b: `B ${lang}` })]);
let folder;

/** The server has a changed file, a new one and a deleted one. */
beforeAll(async () => {
  const app = await pushedApp(Object.fromEntries(FILES));
  folder = app.folder;
  const colleague = copyOf(folder);
  colleague.remove('locales/it/app.json');
  await colleague.ok('push');
  await app.project.apply('de', { a: 'Neu' });
  await app.project.call('add_locale', { targetLang: 'fr' });
  await app.project.apply('fr', { a: 'Nouveau' });
});

function copyOf({ root }) {
  const copy = new Folder();
  cpSync(root, copy.root, { recursive: true });
  return copy;
}

/** Nothing if the pull ended before that many changes. */
async function killedAt(number) {
  const copy = copyOf(folder);
  const { env } = copy;
  copy.env = { ...env, DIE_AT: String(number), NODE_OPTIONS: `--import=${join(import.meta.dirname, 'die-at.js')}` };
  const { stdout } = await copy.run('pull');
  return stdout ? undefined : Object.assign(copy, { env });
}

test('a pull that is killed at any change to a file leaves none half written, and the next command finds all or none', async () => {
  const whole = copyOf(folder);
  await whole.ok('pull');
  const [before, after] = [folder.snapshot(), whole.snapshot()];
  const found = new Set();
  let midway;
  for (let number = 0, copy; (copy = await killedAt(number)); number++) {
    const left = copy.snapshot();
    for (const path of Object.keys({ ...before, ...after })) expect([before[path], after[path]]).toContain(left[path]);
    if (left['locales/de/app.json'] === after['locales/de/app.json']) midway ??= number;
    Checkout.open(copy.root);
    expect([before, after], `killed at ${number}`).toContainEqual(copy.snapshot());
    found.add(isDeepStrictEqual(copy.snapshot(), before) ? 'none' : 'all');
  }
  expect([...found]).toEqual(['none', 'all']);

  const edited = await killedAt(midway);
  edited.replace('locales/de/app.json', 'B de', 'Von Hand');
  await edited.ok('pull');
  expect(edited.json('locales/de/app.json')).toEqual({ a: 'Neu', b: 'Von Hand' });
  expect(Object.keys(edited.snapshot()).sort()).toEqual(Object.keys(after).sort());
});
