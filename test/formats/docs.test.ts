import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checksPage } from '../../scripts/checks-page.ts';
import { formatsPage } from '../../scripts/formats-page.ts';
import { REGISTRY } from '../../src/checks/index.ts';

test.each([
  ['checks', checksPage],
  ['formats', formatsPage],
])('docs/%s.md is what `npm run docs` writes', (name, page) => {
  expect(readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8')).toBe(page());
});

test('each check has a code of its own, in snake case', () => {
  const codes = REGISTRY.flatMap((family) => Object.keys(family.codes));
  expect(codes).toEqual([...new Set(codes)].filter((code) => /^[a-z]+(_[a-z]+)*$/.test(code)));
});
