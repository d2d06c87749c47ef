-- Views for people in the sqlite3 shell and for loopyd alike. Times are UTC text; *_ms are Unix milliseconds.
-- A partial index serves only a query that repeats its WHERE word for word, so each stands beside its view.

CREATE VIEW IF NOT EXISTS log AS
SELECT seq, strftime('%Y-%m-%d %H:%M:%f', at / 1000.0, 'unixepoch') AS time, at AS time_ms,
       loop, candidate, type, actor, os_user, surface, json_extract(data, '$.reason') AS reason, data
FROM events;

-- Each change of what is installed, and how long it stood.
CREATE INDEX IF NOT EXISTS events_placing ON events (loop)
WHERE type IN ('installed', 'activated', 'rolled-back', 'restored', 'uninstalled');

CREATE VIEW IF NOT EXISTS placements AS
SELECT seq, time, time_ms, loop, type, actor, reason,
       json_extract(data, '$.revision.active') AS candidate,
       json_extract(data, '$.revision.spec_hash') AS spec_hash,
       json_extract(data, '$.revision.path') AS path
FROM log
WHERE type IN ('installed', 'activated', 'rolled-back', 'restored', 'uninstalled');

CREATE VIEW IF NOT EXISTS revisions AS
SELECT seq, loop, candidate, spec_hash, time AS live_from,
       (SELECT next.time FROM placements AS next
        WHERE next.loop = this.loop AND next.seq > this.seq ORDER BY next.seq LIMIT 1) AS live_until,
       type AS since, actor, reason
FROM placements AS this
WHERE type <> 'uninstalled';

CREATE VIEW IF NOT EXISTS loops AS
SELECT installed.loop, path, latest.candidate, spec_hash, time AS since
FROM events AS installed
CROSS JOIN placements AS latest ON latest.seq = (SELECT max(seq) FROM placements WHERE loop = installed.loop)
WHERE installed.type = 'installed' AND latest.type <> 'uninstalled'
  AND installed.seq = (SELECT max(seq) FROM events WHERE type = 'installed' AND loop = installed.loop);

-- A candidate's status is named by the last of these events.
CREATE INDEX IF NOT EXISTS events_settling ON events (loop, candidate)
WHERE type IN ('activated', 'reinstated', 'superseded', 'rejected', 'rolled-back', 'unwound');

CREATE INDEX IF NOT EXISTS events_proposing ON events (loop, json_extract(data, '$.spec_hash'))
WHERE type = 'proposed';

CREATE VIEW IF NOT EXISTS status_changes AS
SELECT seq, time, time_ms, loop, candidate, type, actor, reason,
       CASE type WHEN 'activated' THEN 'active' WHEN 'reinstated' THEN 'active'
                 WHEN 'unwound' THEN 'rolled-back' ELSE type END AS status,
       json_extract(data, '$.waivers') AS waivers
FROM log
WHERE type IN ('activated', 'reinstated', 'superseded', 'rejected', 'rolled-back', 'unwound');

CREATE VIEW IF NOT EXISTS proposals AS
SELECT seq, loop, candidate, time AS proposed_at, time_ms AS proposed_ms, actor AS proposer,
       surface = 'import' AS imported,
       json_extract(data, '$.base_hash') AS base_hash, json_extract(data, '$.spec_hash') AS spec_hash,
       json_extract(data, '$.base_score') AS base_score, json_extract(data, '$.score') AS score,
       json_extract(data, '$.fatal') AS fatal_gates, json_extract(data, '$.required') AS required_waivers,
       json_extract(data, '$.adopted') IS 1 AS adopted, data
FROM log
WHERE type = 'proposed';

CREATE VIEW IF NOT EXISTS candidates AS
SELECT p.seq, p.loop, p.candidate, coalesce(latest.status, 'candidate') AS status,
       p.proposed_at, p.proposer, p.base_hash, p.spec_hash, p.base_score, p.score, p.fatal_gates, p.required_waivers,
       decision.time AS decided_at, decision.actor AS decided_by, decision.reason, decision.waivers,
       p.adopted, p.imported,
       EXISTS (SELECT 1 FROM events WHERE loop = p.loop AND candidate = p.candidate AND type = 'redacted') AS redacted,
       p.proposed_ms, coalesce(latest.time_ms, p.proposed_ms) AS updated_ms, decision.time_ms AS decided_ms, p.data
FROM proposals AS p
LEFT JOIN status_changes AS latest ON latest.seq =
  (SELECT max(seq) FROM status_changes WHERE loop = p.loop AND candidate = p.candidate)
LEFT JOIN status_changes AS decision ON decision.seq =
  (SELECT max(seq) FROM status_changes
   WHERE loop = p.loop AND candidate = p.candidate AND type NOT IN ('superseded', 'reinstated'));

-- Here, stale is by the record. loopyd also counts a source that was edited by hand.
CREATE VIEW IF NOT EXISTS pending AS
SELECT seq, loop, candidate, proposed_at, proposer, base_score, score, fatal_gates, required_waivers,
       base_hash IS NOT (SELECT spec_hash FROM placements WHERE loop = p.loop ORDER BY seq DESC LIMIT 1) AS stale,
       base_hash, spec_hash, adopted
FROM proposals AS p
WHERE NOT EXISTS (SELECT 1 FROM status_changes WHERE loop = p.loop AND candidate = p.candidate);

-- One row for each waived gate, or for each ceiling that it let move. NULL beside a setting is no limit.
CREATE VIEW IF NOT EXISTS waivers AS
SELECT approval.seq, approval.time, approval.loop, approval.candidate, approval.actor,
       json_extract(waived.value, '$.gate') AS gate, json_extract(waived.value, '$.setting') AS setting,
       json_extract(waived.value, '$.before') AS old_value, json_extract(waived.value, '$.after') AS new_value,
       approval.reason,
       EXISTS (SELECT 1 FROM events WHERE loop = approval.loop AND candidate = approval.candidate
               AND type = 'activated' AND json_extract(data, '$.intent') = approval.seq) AS took_effect
FROM log AS approval, json_each(approval.data, '$.waived') AS waived
WHERE approval.type = 'approved';

CREATE VIEW IF NOT EXISTS refusals AS
SELECT seq, time, loop, candidate, actor, os_user, json_extract(data, '$.action') AS action,
       json_extract(data, '$.code') AS code, json_extract(data, '$.message') AS why, reason
FROM log
WHERE type = 'refused';

CREATE VIEW IF NOT EXISTS rollbacks AS
SELECT undone.seq, undone.loop, undone.candidate,
       approval.time AS approved_at, approval.actor AS approved_by, approval.reason AS approval_reason,
       undone.time AS rolled_back_at, undone.actor AS rolled_back_by, undone.reason AS rollback_reason
FROM log AS undone
CROSS JOIN log AS approval
  ON approval.loop = undone.loop AND approval.candidate = undone.candidate AND approval.type = 'activated'
WHERE undone.type IN ('rolled-back', 'unwound');

-- What people decided or were refused, and what went wrong: a loop's timeline, without the bookkeeping.
CREATE INDEX IF NOT EXISTS events_deciding ON events (loop)
WHERE type IN ('installed', 'uninstalled', 'activated', 'rejected', 'rolled-back', 'unwound', 'restored', 'refused',
               'failed', 'abandoned', 'recovered', 'rebuilt', 'rebuild-failed', 'redacted', 'policy-set',
               'fixture-added', 'fixture-removed');

CREATE VIEW IF NOT EXISTS decisions AS
SELECT * FROM log
WHERE type IN ('installed', 'uninstalled', 'activated', 'rejected', 'rolled-back', 'unwound', 'restored', 'refused',
               'failed', 'abandoned', 'recovered', 'rebuilt', 'rebuild-failed', 'redacted', 'policy-set',
               'fixture-added', 'fixture-removed');

CREATE VIEW IF NOT EXISTS runs AS
SELECT seq, time, loop, candidate, json_extract(data, '$.spec_hash') AS spec_hash, actor, os_user
FROM log
WHERE type = 'run-started';

CREATE VIEW IF NOT EXISTS tokens AS
SELECT seq, json_extract(data, '$.name') AS name, json_extract(data, '$.role') AS role,
       time AS created_at, time_ms AS created_ms, actor AS created_by, json_extract(data, '$.token_hash') AS token_hash
FROM log AS created
WHERE type = 'token-created' AND NOT EXISTS (
  SELECT 1 FROM events WHERE type = 'token-revoked' AND seq > created.seq
  AND json_extract(data, '$.name') = json_extract(created.data, '$.name'));
