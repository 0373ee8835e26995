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
`;
