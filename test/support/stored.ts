// A local server's data folder.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const DAY_MS = 24 * 3600 * 1000;
const DEADLINES = [
  ['invitations', 'expires'],
  ['cf_agents_jobs', 'time'],
  ['_cf_ALARM', 'scheduled_time', 1e6],
  ['_cf_METADATA', 'value', 1e6],
];

/** Runs a statement in every object that has the table, and gives all their rows. */
export function inObjects(data, table, statement) {
  return globSync(join(data, '{do,r2}/*/*.sqlite')).flatMap((file) => {
    const db = new DatabaseSync(file, { timeout: 5000 });
    try {
      return db.prepare('SELECT 1 FROM sqlite_master WHERE name = ?').get(table) ? db.prepare(statement).all() : [];
    } finally {
      db.close();
    }
  });
}

const movedBack =
  (days) =>
  ([table, column, unit = 1]) => [table, `UPDATE ${table} SET ${column} = ${column} - ${days * DAY_MS} * ${unit}`];

/** workerd has no clock to set, so a project's times are moved back. Each statement comes with its table. */
export function agingStatements(days) {
  const moved = ['created', 'updated'].map((field) => `'$.${field}', (task->>'${field}') - ${days * DAY_MS}`);
  return [
    ...['packs', 'plans', 'uploads', 'private_memory'].map((table) => movedBack(days)([table, 'created'])),
    ['tasks', `UPDATE tasks SET task = json_set(task, ${moved.join()})`],
    ['settings', `UPDATE settings SET value = value - ${days * DAY_MS} WHERE name = 'lastUsed'`],
  ];
}

/** For a stopped server, whose alarms move too. */
export function ageBy(data, days) {
  for (const [table, statement] of [...agingStatements(days), ...DEADLINES.map(movedBack(days))])
    inObjects(data, table, statement);
}

export const objectKeys = (data) => inObjects(data, '_mf_objects', 'SELECT key FROM _mf_objects').map(({ key }) => key);
