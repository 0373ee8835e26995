// `node bench/formats.ts [KEYS...]`, after a build: times each format with all keys in one file, 100 short of translated.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { startLocalServer } from '../src/cli/local-server.ts';
import { formatById } from '../src/formats/index.ts';
import { answer, connect, marked } from '../test/support/client.ts';
import { SAMPLE_PATHS, SAMPLES } from '../test/support/samples.ts';

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [2000, 20_000];
const MISSING = 100;

const packageRoot = resolve(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'wordferry-bench-'));
const server = await startLocalServer({ port: 0, data: join(scratch, 'data'), packageRoot });
const mcp = await connect(server);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

function writeApp(root: string, sample: string, keys: number): void {
  const source = SAMPLES[sample](Array.from({ length: keys }, (_, index) => `garden_message_number_${index}`));
  const file = formatById(sample.replace(/2$/, '')).parse(source, 'en', {});
  const messages = file.entries
    .slice(MISSING, keys)
    .map(({ id, message }) => [id, `Übersetzt: ${message as string}`] as const);
  const texts = [source, file.write(file.emptyTarget('de'), 'de', new Map(messages))];
  for (const [index, path] of SAMPLE_PATHS[sample].entries()) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), texts[index] ?? '');
  }
}

async function timeFormat(sample: string, keys: number): Promise<number[]> {
  const projectId = `${sample}-${keys}`;
  const cwd = join(scratch, projectId);
  const env = { ...process.env, WORDFERRY_URL: server.origin, WORDFERRY_KEY: server.key };
  const command = (name: string): Promise<number> =>
    timed(() => promisify(execFile)(process.execPath, [join(packageRoot, 'bin/wordferry.js'), name], { cwd, env }));
  writeApp(cwd, sample, keys);
  const times = [await command('init'), await command('push')];
  let plan = { planId: '', items: [] as { id: string }[] };
  times.push(
    await timed(
      async () => (plan = await mcp.call('prepare_translation_plan', { projectId, targetLang: 'de', limit: MISSING })),
    ),
  );
  const translations = plan.items.map((item) => answer(item.id, marked(item).replace(/\n ёж$/, '\n')));
  return [
    ...times,
    await timed(() => mcp.call('apply_translations', { projectId, planId: plan.planId, translations })),
  ];
}

try {
  console.log(
    `Milliseconds at ${SIZES.join(' / ')} keys.\n\n| Format | \`init\` | \`push\` | Plan | Apply |\n|---|--:|--:|--:|--:|`,
  );
  for (const sample of Object.keys(SAMPLE_PATHS)) {
    const runs: number[][] = [];
    for (const keys of SIZES) runs.push(await timeFormat(sample, keys));
    console.log(`| ${sample} | ${[0, 1, 2, 3].map((step) => runs.map((run) => run[step]).join(' / ')).join(' | ')} |`);
  }
} finally {
  await mcp.client.close();
  await server.stop();
  rmSync(scratch, { recursive: true });
}
