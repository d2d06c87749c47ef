-- A loop's timeline is all but the bookkeeping, so a new type of event is in it unless it is named here.
DROP VIEW IF EXISTS decisions;
CREATE VIEW decisions AS
SELECT * FROM log
WHERE loop IS NOT NULL AND type NOT IN (
  'installing', 'uninstalling', 'approved', 'rolling-back', 'restoring', 'retiring', 'rebuilding',
  'proposed', 'superseded', 'reinstated', 'base-redacted', 'run-started', 'run-ended', 'output-recorded');

-- The audit log reads each type of event in order, by loop (see 0001), by actor or by gate.
DROP INDEX IF EXISTS events_deciding;
DROP INDEX IF EXISTS events_by_actor;
CREATE INDEX IF NOT EXISTS events_by_type_and_actor ON events (type, actor, seq, loop);
CREATE INDEX IF NOT EXISTS events_gating
ON events (json_extract(data, '$.fatal', '$.required', '$.waivers'), type, seq, loop, actor)
WHERE instr(json_extract(data, '$.fatal', '$.required', '$.waivers'), '"');

-- The URL and the signing key are in a file that is named after `seq`.
CREATE VIEW IF NOT EXISTS webhooks AS
SELECT seq, json_extract(data, '$.name') AS name, time AS added_at, time_ms AS added_ms, actor AS added_by
FROM log AS added
WHERE type = 'webhook-added' AND NOT EXISTS (
  SELECT 1 FROM events WHERE type IN ('webhook-added', 'webhook-removed') AND seq > added.seq
  AND json_extract(data, '$.name') = json_extract(added.data, '$.name'));
