// Faults that last or come again, and callers that do not.
import { expect, test } from 'vitest';
import { taskOf } from '../support/documents.ts';
import { audit } from './audit.ts';
import { eventually, faultyServer } from './faulty-server.ts';
import { edition } from './user.ts';

const site = faultyServer();
const FRENCH = { projectId: 'shop', targetLang: 'fr', provider: 'deepl' };
const R2_IS_DOWN = { step: 'Project: R2.put packs', nth: 0, times: 1000, when: 'before', effect: 'fail' };

const frenchOf = async ({ mcp }) => (await mcp.call('inspect_project', { projectId: 'shop' })).locales.at(-1);

test.concurrent('what was paid for while R2 was down is written by the next call, and not bought again', async () => {
  const trial = await site.newTrial();
  await trial.begin(R2_IS_DOWN);
  const { taskId } = await trial.mcp.call('translate', { ...FRENCH, waitSeconds: 0 });
  await eventually(async () =>
    expect(await taskOf(trial.mcp, taskId)).toMatchObject({ status: 'Failed', error: { retryable: true } }),
  );
  await trial.control('heal');
  await trial.user.translate();
  expect(trial.paid).toEqual([...new Set(trial.paid)]);
  await audit(trial.mcp, trial.user);
});

test.concurrent('a cancellation that was cut off writes what was paid for when it is sent again', async () => {
  const trial = await site.newTrial();
  await trial.begin({ ...R2_IS_DOWN, times: 1, effect: 'Project' });
  trial.intercept = (nth) => (nth > 0 ? new Promise(() => {}) : undefined);
  const { taskId } = await trial.mcp.call('translate', { ...FRENCH, waitSeconds: 0 });
  await eventually(async () => expect((await taskOf(trial.mcp, taskId, 0)).progress).toBeGreaterThan(0));
  await trial.user.call('write', 'cancel_task', { taskIds: [taskId] });
  expect((await trial.control('report')).struck).toBe(1);
  expect((await frenchOf(trial)).translated).toBe(trial.paid.length);
});

test.concurrent('a task whose file arrived starts when it is asked about, although the uploader gave up', async () => {
  const trial = await site.newTrial();
  const { fileId, uploadUrl } = await trial.mcp.call('upload_file', { name: 'notes.txt' });
  const request = { fileIds: [fileId], targetLangs: ['de'], provider: 'pseudo' };
  const { taskIds } = await trial.mcp.call('translate_document', request);
  await eventually(async () => expect((await taskOf(trial.mcp, taskIds[0], 0)).status).toBe('Waiting'));
  await trial.begin({ step: 'Worker: R2.put uploads', nth: 0, when: 'after', effect: 'fail' });
  expect((await fetch(uploadUrl, { method: 'PUT', body: 'Sow in May.' })).status).toBe(500);
  await trial.user.ended('document', taskIds[0]);
});

test.concurrent('a file that arrives while its task is looking for it is not missed', async () => {
  const trial = await site.newTrial();
  const { fileId, uploadUrl } = await trial.mcp.call('upload_file', { name: 'notes.txt' });
  await trial.begin({ step: 'Project: R2.head uploads', nth: 0, when: 'after', effect: 'hold' });
  await trial.mcp.call('translate_document', { fileIds: [fileId], targetLangs: ['de'], provider: 'deepl' });
  await trial.untilStruck();
  await fetch(uploadUrl, { method: 'PUT', body: `Sow ${trial.teamId} in May.` });
  await trial.control('heal');
  await eventually(() => expect(trial.paid).toHaveLength(1));
});

test.concurrent('a long recording outlasts more evictions than may come in a row', async () => {
  const trial = await site.newTrial();
  await trial.begin();
  const text = Object.values(edition(trial.teamId, 600)).join(' ');
  let [evictions, since] = [0, 0];
  trial.intercept = async () => {
    if (evictions === 6 || ++since < 6) return;
    [evictions, since] = [evictions + 1, 0];
    await trial.control('evict', { kind: 'Runner' });
  };
  const request = { text, targetLang: 'en', provider: 'elevenlabs', format: 'wav' };
  await trial.user.ended('speech', (await trial.mcp.call('synthesize_speech', request)).taskId);
  expect(evictions).toBe(6);
});

test.concurrent('a schedule still runs after the scheduler has given up on its wake-up', async () => {
  const trial = await site.newTrial();
  await trial.begin({ step: 'Team: spend', nth: 0, times: 3, when: 'before', effect: 'Project' });
  await trial.mcp.call('set_schedule', {
    projectId: 'shop',
    cron: '* * * * * *',
    targetLangs: ['fr'],
    provider: 'deepl',
  });
  await trial.untilStruck(3);
  await eventually(() => expect(trial.paid).not.toEqual([]));
});

test.concurrent('a download that fails part of the way does not look complete', async () => {
  const trial = await site.newTrial();
  for (const name of 'xyz') {
    const text = JSON.stringify(edition(name.repeat(20_000), 120));
    await trial.mcp.call('import_files', { projectId: 'shop', files: [{ path: `locales/en/${name}.json`, text }] });
  }
  const { downloadUrl } = await trial.mcp.call('export_files', { projectId: 'shop' });
  await trial.begin({ step: 'Project: getBlobs', nth: 1, when: 'before', effect: 'Project' });
  await expect(fetch(downloadUrl).then((response) => response.bytes())).rejects.toThrow();
});
