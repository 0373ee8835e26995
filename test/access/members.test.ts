import { execFile } from 'node:child_process';
import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { connect } from '../support/client.ts';
import { folderFor, pushedApp, scratchFolder } from '../support/folder.ts';
import { listen } from '../support/listen.ts';
import { authorizeUrl, register, Visitor } from '../support/oauth.ts';
import { newProjectId, openProject } from '../support/project.ts';
import { COMMAND, startServer } from '../support/server.ts';
import { APP, accept, addKey, addMember, api, createTeam, request } from '../support/team.ts';

const isValid = async (connection) => (await request(connection, 'GET', '/team/me')).ok;

test('an invitation survives being looked at, works once, and signs the browser in', async () => {
  const admin = await createTeam();
  const { url } = await folderFor(admin).ok(
    'members',
    'invite',
    'translator@example.com',
    '--scopes',
    'write',
    '--project',
    'shop',
  );
  const visitor = new Visitor();
  expect((await visitor.go(url)).page).toContain('read, write');
  expect((await visitor.go(url, {})).page).toContain(`${admin.origin}/mcp`);
  expect((await new Visitor().go(url, {})).status).toBe(404);
  expect((await visitor.go(authorizeUrl(admin.origin, await register(admin.origin)))).page).toMatch(
    /as translator@example.com.*only shop/,
  );
  expect((await folderFor(admin).ok('members')).members[1]).toMatchObject({
    email: 'translator@example.com',
    scopes: ['read', 'write'],
    projects: ['shop'],
  });
});

test('a member who is named by an address keeps the other address that they were given', async () => {
  const terminal = folderFor(await createTeam());
  await terminal.ok('members', 'invite', 'old@example.com', '--email', 'new@example.com');
  expect((await terminal.ok('members', 'update', 'old@example.com', '--scopes', 'write')).email).toBe(
    'new@example.com',
  );
  expect((await terminal.ok('members', 'invite', 'old@example.com')).member.email).toBe('new@example.com');
  expect((await terminal.run('members', 'invite', 'half@')).code).toBe(1);
});

test('keys create prints only the key, which is stored hashed and names itself in revisions', async ({
  onTestFinished,
}) => {
  // A server of its own, since other tests' files come and go in the shared one's folder.
  const data = scratchFolder();
  const server = await startServer(data);
  onTestFinished(() => server.stop());
  const admin = await createTeam(['shop'], server);
  const { stdout } = await folderFor(admin).run(
    'keys',
    'create',
    '--scopes',
    'read,write',
    '--project',
    'shop',
    '--name',
    'CI',
  );
  expect(stdout).toMatch(/^wfk_\S+\n$/);
  const key = stdout.trim();
  await (await openProject(undefined, { ...admin, key })).mcp.call('add_locale', { targetLang: 'fr' });
  expect((await api(admin, 'GET', '/sync/shop/history'))[0].author).toBe('admin (key CI)');
  const stored = globSync(join(data, 'do/wordferry-Team/*'))
    .map((file) => readFileSync(file, 'latin1'))
    .join();
  expect([
    stored.includes('CI'),
    stored.includes(key.slice(-20)),
    JSON.stringify(await api(admin, 'GET', '/team/keys')).includes(key.slice(-20)),
  ]).toEqual([true, false, false]);
});

test('a key is never wider than its maker, now or later, and takes the keys that it made with it', async () => {
  const admin = await createTeam(['shop', 'blog']);
  const member = await addMember(admin, 'member', { scopes: ['write'], projects: ['shop'] });
  for (const rights of [{ scopes: ['admin'] }, { scopes: ['read'], projects: ['blog'] }])
    expect((await request(member, 'POST', '/team/keys', rights)).status).toBe(403);
  const parent = await addKey(member, { scopes: ['write'], projects: null });
  const child = await addKey(parent, { scopes: ['read'] });
  expect(await api(parent, 'GET', '/team/me')).toMatchObject({ projects: ['shop'], usable: ['shop'] });
  expect((await request(child, 'DELETE', `/team/keys/${parent.id}`)).status).toBe(404);

  await folderFor(admin).ok('members', 'update', 'member', '--scopes', 'read', '--all-projects');
  expect(await api(parent, 'GET', '/team/me')).toMatchObject({ scopes: ['read'], projects: ['shop'] });
  await folderFor(member).ok('keys', 'revoke', parent.id);
  expect(await Promise.all([parent, child, member].map(isValid))).toEqual([false, false, true]);
  await folderFor(admin).ok('members', 'remove', 'member');
  expect(await isValid(member)).toBe(false);
});

test('rights for one project cover its branches, but create no project', async () => {
  const member = await addMember(await createTeam(), 'member', { scopes: ['write'], projects: ['shop', 'later'] });
  expect((await (await openProject('shop@feature', member)).import(APP)).revision).toBe(1);
  for (const id of ['later', 'later@feature', 'other'])
    await expect((await openProject(id, member)).import(APP)).rejects.toThrow('NOT_FOUND');
});

test("an upload is its maker's and the admins'", async () => {
  const admin = await createTeam();
  const [maker, other] = await Promise.all(
    ['maker', 'other'].map(async (name) => connect(await addMember(admin, name, { scopes: ['write'] }))),
  );
  const { fileId } = await maker.call('upload_file', { name: 'locales/de.json', text: '{"a": "Ä"}' });
  expect((await other.refusal('import_files', { files: [{ fileId }] })).code).toBe('NOT_FOUND');
  expect((await (await connect(admin)).call('import_files', { files: [{ fileId }] })).revision).toBe(2);
});

test('the owner creates teams; a team keeps an admin, and one in use cannot be taken over', async () => {
  const owner = folderFor(inject('server'));
  const id = newProjectId();
  await owner.ok('teams', 'create', id);
  const admin = await accept(await owner.ok('teams', 'create', id));
  expect((await owner.ok('teams')).teams).toContain(id);
  for (const taken of [id, 'main'])
    expect((await owner.run('teams', 'create', taken)).stderr).toContain('already exists');
  expect((await folderFor(admin).run('members', 'remove', 'admin')).stderr).toContain('only admin');
  expect((await owner.run('members', 'invite', 'owner')).stderr).toContain('The owner cannot be changed');
});

test("login keeps a key per origin, for the user's eyes alone, and sends it nowhere else", async () => {
  const { folder } = await pushedApp(APP);
  const { WORDFERRY_URL: origin, WORDFERRY_KEY: key } = folder.env;
  const home = scratchFolder();
  folder.env = { PATH: process.env.PATH, HOME: home };
  const login = (input) =>
    new Promise((resolve) =>
      execFile(process.execPath, [COMMAND, 'login', `${origin}/mcp`], { env: folder.env }, (error) =>
        resolve(error?.code ?? 0),
      ).stdin.end(input),
    );
  expect([await login('wrong'), await login(`${key}\n`)]).toEqual([4, 0]);
  expect(statSync(join(home, '.config/wordferry/credentials.json')).mode & 0o777).toBe(0o600);
  expect((await folder.ok('history')).revisions).toHaveLength(1);

  const seen = [];
  const elsewhere = await listen((incoming, response) => response.end(String(seen.push(incoming.url))));
  folder.write('.env', `WORDFERRY_URL=${elsewhere}\n`);
  await folder.ok('history');
  folder.write('wordferry.yaml', `${folder.read('wordferry.yaml')}url: ${elsewhere}\n`);
  expect((await folder.run('push')).code).toBe(1);
  folder.env.WORDFERRY_URL = elsewhere;
  expect([(await folder.run('keys')).code, seen]).toEqual([2, []]);

  delete folder.env.WORDFERRY_URL;
  await folder.ok('logout');
  expect(readFileSync(join(home, '.config/wordferry/credentials.json'), 'utf8')).not.toContain(key);
});

test('an admin gives no rights that they lack, not even by inviting an existing member again', async () => {
  const limited = await addKey(await createTeam(), { scopes: ['admin'] });
  const statusOf = async (change) => (await request(limited, 'POST', '/team/members', change)).status;
  expect([
    await statusOf({ name: 'a' }),
    await statusOf({ name: 'b', scopes: ['write'] }),
    await statusOf({ name: 'admin' }),
  ]).toEqual([200, 403, 403]);
});

test('a removed admin or a revoked key cannot come back by a link that they made', async () => {
  const admin = await createTeam([]);
  const leaver = await addMember(admin, 'leaver', { scopes: ['admin'] });
  const leaked = await addKey(admin, { scopes: ['admin'] });
  const links = [];
  for (const [index, maker] of [leaver, leaked, admin].entries())
    links.push((await api(maker, 'POST', '/team/members', { name: `guest${index}` })).url);
  await api(admin, 'DELETE', '/team/members/leaver');
  await api(admin, 'DELETE', `/team/keys/${leaked.id}`);
  expect(await Promise.all(links.map(async (url) => (await fetch(url)).status))).toEqual([404, 404, 200]);
});
