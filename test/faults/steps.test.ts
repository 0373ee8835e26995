// Each piece of work is done once to learn its steps, and then once for every fault that can strike at one of them.
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { json } from '../support/project.ts';
import { recording, script, textOf } from '../support/tones.ts';
import { audit } from './audit.ts';
import { faultsAt, faultyServer, tryEach } from './faulty-server.ts';

const site = faultyServer();
const PART_BYTES = 5 * 2 ** 20;

async function upload(user, name, bytes, parts) {
  const { fileId, uploadUrl } = await user.call('upload', 'upload_file', { name });
  for (let part = 1; part <= (parts ?? 1); part++) {
    const body = parts ? bytes.subarray((part - 1) * PART_BYTES, part * PART_BYTES) : bytes;
    await user.follow('upload', uploadUrl + (parts ? `?part=${part}&parts=${parts}` : ''), { method: 'PUT', body });
  }
  return fileId;
}

const WORK = {
  push: (user) => user.push(),
  apply: (user) => user.apply(),
  import: (user) => user.import(),
  'string task': (user) => user.translate(),
  'document task': (user) => user.translateDocument(),
  speech: (user) => user.speak(),
  async 'new key and revert'(user) {
    const keys = [{ key: 'fresh', value: 'Fresh' }];
    const { revision } = await user.call('write', 'add_key', { projectId: 'shop', file: 'locales/en/a.json', keys });
    await user.call('write', 'revert_revision', { projectId: 'shop', revision });
  },
  async export(user) {
    const { downloadUrl } = await user.call('read', 'export_files', { projectId: 'shop', sinceRevision: 1 });
    const whole = await user.call('read', 'export_files', { projectId: 'shop', targetLang: 'de' });
    for (const link of [downloadUrl, whole.downloadUrl])
      expect((await user.follow('read', link)).subarray(-22, -18).toString()).toBe('PK\x05\x06');
  },
  async 'upload in parts, and its import as a new project'(user) {
    const entries = { 'locales/en.json': Buffer.from(json({ a: 'A' })), 'padding.bin': new Uint8Array(PART_BYTES) };
    const files = [{ fileId: await upload(user, 'app.zip', zipSync(entries, { level: 0 }), 2) }];
    expect(await user.call('import', 'import_files', { projectId: 'blog', files })).toMatchObject({ revision: 1 });
    expect(await user.call('read', 'inspect_project', { projectId: 'blog' })).toMatchObject({ keyCount: 1 });
  },
  async 'import that waits for its file'(user) {
    const { fileId, uploadUrl } = await user.call('upload', 'upload_file', { name: 'locales/en/g.json' });
    const { taskId } = await user.call('import', 'import_files', { projectId: 'shop', files: [{ fileId }] });
    await user.follow('upload', uploadUrl, { method: 'PUT', body: json({ a: 'A' }) });
    expect((await user.ended('import', taskId)).result.revision).toBe(2);
  },
  async transcription(user) {
    const words = script(4);
    const fileId = await upload(user, 'talk.wav', recording(words, 4));
    const { taskId } = await user.call('speech', 'transcribe_audio', { fileId, provider: 'compatible-audio' });
    expect((await user.ended('speech', taskId)).result.srt.replace(/\s+/g, ' ')).toContain(textOf(words).slice(0, 20));
  },
};

const PROVIDER_FAULTS = {
  error: { status: 500 },
  busy: { status: 429, headers: { 'Retry-After': '1' } },
  'cut off': { status: 200, headers: { 'Content-Length': '100000', Connection: 'close' }, body: {} },
};

const providerFaultsAt = (requests) =>
  Object.keys(PROVIDER_FAULTS).flatMap((reply) => Array.from({ length: requests }, (_, nth) => ({ reply, nth })));

/** An answer that is on its way when its object goes is lost, and so bought again. By these steps all are stored. */
const mayLoseAnswer = ({ step, effect }) =>
  ['Project', 'Runner'].includes(effect) && !/(packs|build|R2.put uploads)$/.test(step);

async function outcomeOf(trial, work) {
  await work(trial.user);
  const { steps, struck } = await trial.control('report');
  await trial.control('heal');
  await audit(trial.mcp, trial.user);
  const { revision } = await trial.mcp.call('inspect_project', { projectId: 'shop' });
  return { steps, struck, revision, paid: trial.paid.length, requests: trial.requests };
}

test.each(Object.keys(WORK))(
  '%s: after any one fault, calling again succeeds, and nothing is done twice',
  async (name) => {
    let clean;
    await tryEach(site, [undefined], async (trial) => (clean = await outcomeOf(trial, WORK[name])));
    expect(clean.steps.join()).toContain('R2.');
    const faults = [...faultsAt(clean.steps), ...providerFaultsAt(clean.requests)];
    let count = 0;
    await tryEach(site, faults, async (trial, fault) => {
      trial.intercept = (nth) => (nth === fault.nth ? PROVIDER_FAULTS[fault.reply] : undefined);
      const { struck, revision, paid, requests } = await outcomeOf(trial, WORK[name]);
      count += fault.reply ? Number(requests > clean.requests) : struck;
      expect(revision, 'the revision').toBe(clean.revision);
      expect(paid, 'texts paid for').toBeLessThanOrEqual(clean.paid * (mayLoseAnswer(fault) ? 2 : 1));
    });
    console.log(`${name}: ${count} of ${faults.length} faults struck`);
    // How often a task is asked about depends on timing.
    expect(count).toBeGreaterThanOrEqual(faults.length * 0.9);
  },
);
