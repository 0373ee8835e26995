import { inject } from 'vitest';
import { fieldOf } from './oauth.ts';
import { json, newProjectId, openProject } from './project.ts';

export const APP = { 'locales/en.json': json({ a: 'A', b: 'B' }), 'locales/de.json': '{}' };

export function request({ origin, key }, method, path, body) {
  return fetch(origin + path, {
    method,
    redirect: 'manual',
    headers: key ? { Authorization: `Bearer ${key}` } : {},
    body: body && JSON.stringify(body),
  });
}

export async function api(connection, method, path, body) {
  const response = await request(connection, method, path, body);
  if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
  return response.json();
}

/** Follows an invitation as a person would, and returns their connection. */
export async function accept({ url }) {
  return { origin: new URL(url).origin, key: fieldOf(await (await fetch(url, { method: 'POST' })).text(), 'key') };
}

export const addMember = async (admin, name, role) =>
  accept(await api(admin, 'POST', '/team/members', { name, ...role }));

export const addKey = async (maker, rights) => ({ ...maker, ...(await api(maker, 'POST', '/team/keys', rights)) });

/** A new team with these projects, and its admin's connection. */
export async function createTeam(projects = ['shop'], server = inject('server'), teamId = newProjectId()) {
  const admin = await accept(await api(server, 'POST', '/teams', { id: teamId, admin: { name: 'admin' } }));
  for (const id of projects) await (await openProject(id, admin)).import(APP);
  return { ...admin, teamId };
}
