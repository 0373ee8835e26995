// The daily housekeeping, against faults and against the calls that it races with.
import { expect, test } from 'vitest';
import { taskOf, uploadFile } from '../support/documents.ts';
import { fake } from '../support/engines.ts';
import { notice } from '../support/pictures.ts';
import { audit } from './audit.ts';
import { expectWholeHistory } from './collected.ts';
import { eventually, failuresAmong, faultsAt, faultyServer, tryEach } from './faulty-server.ts';

const site = faultyServer();
const ALWAYS = { nth: 0, times: 1000 };
const holdBefore = (step) => ({ step, nth: 0, when: 'before', effect: 'hold' });

/** Its files have been sent, and no revision has them. */
async function abandonPush(trial) {
  await trial.begin({ step: 'Project: push', when: 'before', effect: 'Project', ...ALWAYS });
  await expect(trial.user.push()).rejects.toMatchObject({ retryable: true });
  await trial.control('heal');
}

async function expectWhole(trial) {
  await site.restart();
  await trial.connect();
  await expectWholeHistory(trial.connection);
  await audit(trial.mcp, trial.user);
}

test('after any one fault of its own, it still takes all that has expired, and nothing else', async () => {
  const litter = async (trial) => {
    trial.needed = await trial.control('objects');
    await abandonPush(trial);
    await trial.user.translateDocument();
    // The parts of the sound are left behind too.
    await trial.begin({ step: 'Project: R2.delete uploads part', when: 'before', effect: 'Project', nth: 0 });
    await trial.user.speak();
    const { uploadUrl } = await trial.mcp.call('upload_file', { name: 'talk.wav' });
    await trial.user.follow('upload', `${uploadUrl}?part=1&parts=2`, { method: 'PUT', body: Buffer.alloc(5 << 20) });
    expect((await trial.control('objects')).length).toBeGreaterThan(trial.needed.length + 4);
  };
  let steps;
  const tidy = async (trial, fault) => {
    await Promise.all(['shop', 'default'].map((projectId) => trial.tidy(projectId, 8)));
    const report = await trial.control('report');
    steps = report.steps.filter((step) => step.includes('R2.'));
    expect(report.struck).toBe(fault ? 1 : 0);
    await trial.control('heal');
    expect(await trial.control('objects')).toEqual(trial.needed);
    await expectWholeHistory(trial.connection);
  };
  await tryEach(site, [undefined], tidy, litter);
  expect(steps).toEqual(expect.arrayContaining(['Project: R2.delete packs', 'Project: R2.abort uploads']));
  await tryEach(site, faultsAt(steps), tidy, litter);
});

test('a push that sends the very files that are being collected keeps them', async () => {
  const trial = await site.newTrial();
  await abandonPush(trial);
  await trial.begin(holdBefore('Project: R2.delete packs'));
  const tidied = trial.tidy('shop', 2);
  await trial.untilStruck();
  const pushed = trial.user.pushFolder();
  await eventually(async () => expect((await trial.control('report')).steps).toContain('Project: push'));
  await trial.control('heal');
  await Promise.all([tidied, pushed]);
  await expectWhole(trial);
});

test('a push whose files are collected after it was told that they are there sends them again', async () => {
  const trial = await site.newTrial();
  await abandonPush(trial);
  await trial.begin(holdBefore('Project: push'));
  const pushed = trial.user.pushFolder();
  await trial.untilStruck();
  await trial.tidy('shop', 2);
  await trial.control('heal');
  expect((await pushed).revision).toBe(2);
  await expectWhole(trial);
});

test('a pack stays if a revision has only one of its files', async () => {
  const trial = await site.newTrial();
  await abandonPush(trial);
  trial.user.folder.write('locales/en/d.json', '{}');
  expect((await trial.user.pushFolder()).sent).toBe(1);
  await trial.tidy('shop', 8);
  await site.restart();
  await expectWholeHistory(trial.connection);
});

test('an upload that is being collected is given to no new task', async () => {
  const trial = await site.newTrial();
  const fileIds = [await uploadFile(trial.mcp, 'notes.txt', 'Sow in May.')];
  await trial.begin(holdBefore('Project: R2.delete uploads'));
  const tidied = trial.tidy('default', 8);
  await trial.untilStruck();
  const request = { fileIds, targetLangs: ['de'], provider: 'agent' };
  const refusal = await trial.mcp.refusal('translate_document', request).finally(() => trial.control('heal'));
  expect(refusal.code).toBe('NOT_FOUND');
  await tidied;
});

test('a task that is still running keeps its file, and both go once it has ended', async () => {
  const trial = await site.newTrial();
  const needed = await trial.control('objects');
  const text = `Sow ${trial.teamId} in May.`;
  const provider = Promise.withResolvers();
  trial.intercept = () => provider.promise;
  const request = { fileIds: [await uploadFile(trial.mcp, 'notes.txt', text)], targetLangs: ['de'], provider: 'deepl' };
  const { taskIds } = await trial.mcp.call('translate_document', request);
  await trial.tidy('default', 8);
  provider.resolve();
  const { outputs } = await trial.user.ended('document', taskIds[0]);
  expect(String(await trial.user.follow('read', outputs[0].downloadUrl))).toBe(fake(text));
  await trial.tidy('default', 0);
  expect(await trial.control('objects')).toEqual(needed);
});

test('what OCR read goes with its picture, and more uploads than R2 lists at once go in one day', async () => {
  const trial = await site.newTrial();
  const needed = await trial.control('objects');
  const fileIds = [await uploadFile(trial.mcp, 'notice.png', notice().png())];
  const { taskIds } = await trial.mcp.call('translate_document', { fileIds, targetLangs: ['de'], provider: 'agent' });
  await eventually(async () => expect((await taskOf(trial.mcp, taskIds[0])).waitingFor).toBe('agent'));
  const kept = await trial.control('objects');
  expect(kept.join()).toContain('/notes/');
  await trial.tidy('default', 6);
  expect(await trial.control('objects')).toEqual(kept);
  const upload = () => trial.mcp.call('upload_file', { name: 'a.txt', text: 'A' });
  expect(await failuresAmong(Array(1050).fill(0), upload)).toEqual([]);
  await trial.tidy('default', 8);
  expect(await trial.control('objects')).toEqual(needed);
});
