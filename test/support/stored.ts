// A local server's data folder.
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const DAY_MS = 24 * 3600 * 1000;
const TIME_COLUMNS = [
  ['packs', 'created', 1],
  ['plans', 'created', 1],
  ['uploads', 'created', 1],
  ['private_memory', 'created', 1],
  ['invitations', 'expires', 1],
  ['cf_agents_jobs', 'time', 1],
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

/** workerd has no clock to set, so a stopped server's times are moved back, alarms too. */
export function ageBy(data, days) {
  const age = days * DAY_MS;
  for (const [table, column, unit] of TIME_COLUMNS)
    inObjects(data, table, `UPDATE ${table} SET ${column} = ${column} - ${age} * ${unit}`);
  const moved = ['created', 'updated'].map((field) => `'$.${field}', (task->>'${field}') - ${age}`);
  inObjects(data, 'tasks', `UPDATE tasks SET task = json_set(task, ${moved.join()})`);
  inObjects(data, 'settings', `UPDATE settings SET value = value - ${age} WHERE name = 'lastUsed'`);
}

export const objectKeys = (data) => inObjects(data, '_mf_objects', 'SELECT key FROM _mf_objects').map(({ key }) => key);
