/** The migration that brought tasks, schedules, glossaries and imported memory. */
export const TASKS_MIGRATION = `
  ALTER TABLE counts ADD COLUMN origins TEXT NOT NULL DEFAULT '{}';
  ALTER TABLE sources ADD COLUMN revision INTEGER NOT NULL DEFAULT 1;
  UPDATE counts SET origins = (
    SELECT json_group_object(origin, count) FROM (
      SELECT origin, count(*) AS count FROM translations t
      WHERE t.source_id = counts.source_id AND t.lang = counts.lang AND state = 'translated' GROUP BY origin
    )
  );

  ALTER TABLE memory RENAME TO old_memory;
  CREATE TABLE memory (
    id INTEGER PRIMARY KEY AUTOINCREMENT, lang TEXT NOT NULL, checksum TEXT NOT NULL, name TEXT NOT NULL,
    source TEXT NOT NULL, source_is_forms INTEGER NOT NULL, text TEXT NOT NULL, is_forms INTEGER NOT NULL,
    origin TEXT NOT NULL, revision INTEGER NOT NULL, context TEXT NOT NULL, source_lang TEXT NOT NULL,
    UNIQUE (lang, checksum, name)
  );
  CREATE TABLE memory_counts (
    source_lang TEXT, lang TEXT, origin TEXT, count INTEGER NOT NULL, PRIMARY KEY (source_lang, lang, origin)
  ) WITHOUT ROWID;
  CREATE TRIGGER memory_added AFTER INSERT ON memory BEGIN
    INSERT INTO memory_counts VALUES (new.source_lang, new.lang, new.origin, 1) ON CONFLICT DO UPDATE SET count = count + 1;
  END;
  CREATE TRIGGER memory_dropped AFTER DELETE ON memory BEGIN
    UPDATE memory_counts SET count = count - 1 WHERE (source_lang, lang, origin) = (old.source_lang, old.lang, old.origin);
  END;
  CREATE TRIGGER memory_changed AFTER UPDATE OF origin ON memory BEGIN
    UPDATE memory_counts SET count = count - 1 WHERE (source_lang, lang, origin) = (old.source_lang, old.lang, old.origin);
    INSERT INTO memory_counts VALUES (new.source_lang, new.lang, new.origin, 1) ON CONFLICT DO UPDATE SET count = count + 1;
  END;
  INSERT INTO memory SELECT NULL, *, '', '' FROM old_memory;
  DROP TABLE old_memory;
  CREATE TABLE private_memory (id TEXT PRIMARY KEY, created INTEGER NOT NULL, message TEXT NOT NULL) WITHOUT ROWID;

  CREATE TABLE glossaries (id TEXT PRIMARY KEY COLLATE NOCASE, glossary TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE terms (
    set_id TEXT, slot TEXT, target TEXT, source TEXT NOT NULL, kind TEXT NOT NULL, note TEXT,
    PRIMARY KEY (set_id, slot, target)
  ) WITHOUT ROWID;

  CREATE TABLE tasks (id TEXT NOT NULL UNIQUE, request TEXT NOT NULL, is_active INTEGER NOT NULL, task TEXT NOT NULL);
  CREATE INDEX tasks_by_request ON tasks (request);
  CREATE INDEX active_tasks ON tasks (is_active) WHERE is_active;
  CREATE TABLE work (
    id INTEGER PRIMARY KEY AUTOINCREMENT, task_id TEXT NOT NULL, state TEXT NOT NULL, lang TEXT NOT NULL,
    size INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0, misses INTEGER NOT NULL DEFAULT 0, inputs TEXT,
    items TEXT NOT NULL
  );
  CREATE INDEX work_by_task ON work (task_id, state);
  CREATE TABLE passages (
    task_id TEXT, number INTEGER, twin INTEGER NOT NULL, location TEXT NOT NULL, translation TEXT, origin TEXT, problem TEXT,
    passage TEXT NOT NULL, PRIMARY KEY (task_id, number)
  ) WITHOUT ROWID;
  CREATE INDEX repeated_passages ON passages (task_id, twin) WHERE twin != number;
  CREATE TABLE failures (lang TEXT, guid INTEGER, inputs TEXT NOT NULL, PRIMARY KEY (lang, guid)) WITHOUT ROWID;
  CREATE TABLE schedules (name TEXT PRIMARY KEY, schedule TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE deliveries (id TEXT PRIMARY KEY, due INTEGER NOT NULL, attempts INTEGER NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;
`;
