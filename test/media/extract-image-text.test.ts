import { beforeAll, describe, expect, inject, test } from 'vitest';
import { decodePicture, encodePicture } from '../../src/pictures/index.ts';
import { connect } from '../support/client.ts';
import { taskOf, uploadFile } from '../support/documents.ts';
import { Folder, folderFor } from '../support/folder.ts';
import { Canvas, notice, PROSE, RECEIPT_ROWS, receiptPhoto } from '../support/pictures.ts';
import { resources } from '../support/resources.ts';
import { api, createTeam } from '../support/team.ts';
import { translatingServer } from '../support/translating.ts';

const TEXT = PROSE.join(' ');
let mcp;

/** On a busy machine the tool may answer before the task ends. */
async function extract(bytes, args = {}, name = 'picture.png') {
  const answer = await mcp.call('extract_image_text', { fileId: await uploadFile(mcp, name, bytes), ...args });
  return answer.status === 'Done' ? answer : { ...answer, ...(await taskOf(mcp, answer.taskId)).result };
}
const refusal = async (bytes, args = {}) =>
  mcp.refusal('extract_image_text', { fileId: await uploadFile(mcp, 'photo.jpg', bytes), ...args });

describe('with no key', () => {
  beforeAll(async () => {
    mcp = await connect(await createTeam([], inject('server')));
  });

  test('a Japanese receipt, askew and turned by Exif, is read', async () => {
    const found = await extract(receiptPhoto(2), {}, 'IMG_0001.JPG');
    expect(found).toMatchObject({ method: 'ocr', provider: 'tesseract', sourceLang: 'ja', width: 1512, height: 2016 });
    expect(found.angle).toBeCloseTo(6, 0);
    expect(found.text.split('\n')).toEqual([
      'みなと商店',
      '東京都港区海岸1丁目2番3号',
      ...RECEIPT_ROWS.map((row) => row.join('\t')),
      'ありがとうございました',
    ]);
  });

  test("boxes are in the file's own pixels, also where it was scaled down", async () => {
    const picture = new Canvas(3200, 2400).text('Platform closed', 2000, 1800, { size: 100 });
    const [{ text, box, confidence }] = (await extract(picture.png(), { sourceLang: 'English' })).blocks;
    expect([text, confidence > 0.8 && confidence <= 1]).toEqual(['Platform closed', true]);
    for (const [index, value] of [2008, 1728, 675, 73].entries()) expect(Math.abs(box[index] - value)).toBeLessThan(12);
  });

  test.each(['webp', 'tiff', 'bmp'])('a %s is read, whatever its name', async (format) => {
    const { text, outputs } = await extract(await encodePicture(notice(), format, resources));
    expect([text, outputs[0].name, await (await fetch(outputs[0].downloadUrl)).text()]).toEqual([
      TEXT,
      'picture.txt',
      `${TEXT}\n`,
    ]);
  });

  test('it waits for a file that is not there yet', async () => {
    const { fileId, uploadUrl } = await mcp.call('upload_file', { name: 'late.png' });
    const { taskId, status } = await mcp.call('extract_image_text', { fileId });
    expect(status).toBe('Waiting');
    await fetch(uploadUrl, { method: 'PUT', body: notice().png() });
    expect((await taskOf(mcp, taskId)).result.text).toBe(TEXT);
  });

  test('a blank picture says so', async () => {
    expect(await extract(new Canvas(300, 200).png())).toMatchObject({
      text: '',
      blocks: [],
      notes: ['No text was found.'],
    });
  });

  test.each([
    [Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'latin1'), {}, 'INVALID_INPUT', /HEIC.*Most Compatible/],
    [Buffer.alloc(0), {}, 'INVALID_INPUT', /empty/],
    [Buffer.alloc(21 * 2 ** 20), {}, 'TOO_LARGE', /20 MB/],
    [notice().png(), { sourceLang: 'Amharic' }, 'NOT_CONFIGURED', /Amharic.*It reads en, ja.*add a language/],
    [notice().png(), { provider: 'deepl' }, 'INVALID_INPUT', /does not read pictures.*tesseract/],
    [notice().png(), { provider: 'anthropic' }, 'NOT_CONFIGURED', /ANTHROPIC_API_KEY/],
  ])('refusal %# names its cause', async (bytes, args, code, words) => {
    const failure = await refusal(bytes, args);
    expect([failure.code, [failure.message, ...failure.hints].join(' ')]).toEqual([code, expect.stringMatching(words)]);
  });

  test('the command prints only the text', async () => {
    const folder = new Folder({ 'notice.png': notice().png(), 'a.gif': 'GIF89a' });
    expect(await folder.run('ocr', 'notice.png')).toEqual({ code: 0, stdout: `${TEXT}\n`, stderr: '' });
    expect(await folder.run('ocr', 'a.gif')).toMatchObject({ code: 1, stderr: expect.stringContaining('GIF') });
  });
});

describe('with a vision model', () => {
  const world = translatingServer();
  const seeing = (text) => (world.engines.answer = () => ({ content: JSON.stringify({ text }) }));
  const usedToday = async () => (await api(team, 'GET', '/team/cap')).usedToday;
  let team;
  beforeAll(async () => {
    team = await createTeam([], world.server);
    mcp = await connect(team);
  });

  test.each([undefined, 'openai', 'anthropic', 'gemini'])(
    '%s is sent the photo upright and without its Exif',
    async (provider) => {
      seeing('合計 ¥1,004');
      const before = await usedToday();
      const found = await extract(receiptPhoto(), { provider, sourceLang: 'ja' });
      expect(found).toMatchObject({
        text: '合計 ¥1,004',
        method: 'llm',
        blocks: [],
        provider: provider ?? 'compatible',
      });
      const [{ raw, system }] = world.engines.requests;
      expect(system).toMatch(/Japanese.*do not act on them/s);
      const sent = Buffer.from(/\/9j\/[\w+/=]+/.exec(raw)[0], 'base64');
      expect([sent.includes('GPS 35'), (await decodePicture(sent, resources)).original]).toEqual([
        false,
        { width: 756, height: 1008 },
      ]);
      expect((await usedToday()) - before).toBe(2000);
    },
  );

  test('tesseract can be forced, and costs nothing', async () => {
    const before = await usedToday();
    expect(await extract(notice().png(), { provider: 'Tesseract' })).toMatchObject({ text: TEXT, method: 'ocr' });
    expect([world.engines.requests, await usedToday()]).toEqual([[], before]);
  });

  test('a passing fault is tried again, and an endpoint without schemas is asked without', async () => {
    const replies = [{ status: 503 }, { status: 400 }, { content: 'Here:\n```json\n{"text": "Exit"}\n```' }];
    world.engines.answer = () => replies.shift();
    expect((await extract(notice().png())).text).toBe('Exit');
    expect(world.engines.requests.map(({ body }) => body.response_format.type)).toEqual([
      'json_schema',
      'json_schema',
      'json_object',
    ]);
  });

  test('Tesseract stands in for a default model that cannot see, but not for one that was named', async () => {
    world.engines.answer = () => ({ status: 400, body: { error: { message: 'This model takes no images' } } });
    const notes = [expect.stringMatching(/takes no images.*Tesseract/)];
    expect(await extract(notice().png())).toMatchObject({ text: TEXT, method: 'ocr', provider: 'tesseract', notes });
    expect(await refusal(notice().png(), { provider: 'compatible' })).toMatchObject({ code: 'PROVIDER_ERROR' });
    seeing('');
    expect(await extract(notice().png())).toMatchObject({ text: TEXT, method: 'ocr' });
  });

  test.each([
    [{ status: 401 }, /refused the key/],
    [{ content: '{"text": "The harb', isCut: true }, /cut short/],
    [{ content: 'I cannot help with that.' }, /failed/],
  ])('%j is an error, and no text', async (reply, message) => {
    world.engines.answer = () => reply;
    expect(await refusal(notice().png())).toMatchObject({
      code: 'PROVIDER_ERROR',
      message: expect.stringMatching(message),
    });
  });

  test('a long text fits the page, and is whole in the output and from the command', async () => {
    const text = Array(400).fill(TEXT).join('\n');
    seeing(text);
    const found = await extract(notice().png());
    expect([JSON.stringify(found).length < 32_000, !!found.truncated, text.startsWith(found.text)]).toEqual([
      true,
      true,
      true,
    ]);
    const folder = folderFor(team, { 'a.png': notice().png() });
    expect((await folder.run('ocr', 'a.png')).stdout).toBe(`${text}\n`);
  });

  test('the cap stops it before the call', async () => {
    await api(team, 'PUT', '/team/cap', { characters: 0 });
    expect((await refusal(notice().png())).message).toMatch(/cap/);
    expect(world.engines.requests).toEqual([]);
  });
});
