import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import GithubSlugger from 'github-slugger';
import { expect, test } from 'vitest';
import { SPEECH, TRANSCRIPTION } from '../src/media/audio/engines/index.ts';
import { PROVIDERS } from '../src/providers/index.ts';
import { SETTINGS } from '../src/settings.ts';
import { Folder } from './support/folder.ts';

const PAGES = ['README.md', ...globSync('docs/*.md')];

const proseOf = (page) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

const linksOf = (page) =>
  Array.from(
    proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ([, path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }),
  );

function anchorsOf(page) {
  const slugger = new GithubSlugger();
  return Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, title]) => slugger.slug(title));
}

test.each(PAGES)('every link in %s leads to a file and a heading', (page) => {
  const leads = ({ file, anchor }) => existsSync(file) && (!anchor || anchorsOf(file).includes(anchor));
  expect(linksOf(page).filter((link) => !leads(link))).toEqual([]);
});

test('the README links to every page', () => {
  expect(linksOf('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('the manual names every command, provider and setting', async () => {
  const absent = (names, ...pages) => {
    const text = pages.map(proseOf).join();
    return names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(text));
  };
  const { stdout } = await new Folder().run('--help');
  const commands = Array.from(stdout.matchAll(/^ {2}(?!help)([a-z][a-z-]+) /gm), ([, name]) => name);
  expect(commands).toContain('push');
  expect(absent(commands, 'docs/command.md')).toEqual([]);
  const providers = [...PROVIDERS, ...TRANSCRIPTION.engines, ...SPEECH.engines].map(({ id }) => id);
  expect(absent(providers, 'docs/providers.md')).toEqual([]);
  expect(absent(SETTINGS, ...PAGES)).toEqual([]);
});
