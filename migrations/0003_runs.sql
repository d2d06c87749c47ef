-- How each firing ended, what is on trial or expires, holds, and refusals that stand for several.

CREATE INDEX IF NOT EXISTS events_ending ON events (json_extract(data, '$.started')) WHERE type = 'run-ended';

-- One row for each command that `exec` ran. exit_status is NULL while it runs, or if loopyd was killed.
DROP VIEW IF EXISTS runs;
CREATE VIEW IF NOT EXISTS runs AS
SELECT started.seq, started.time, started.loop, started.candidate,
       json_extract(started.data, '$.spec_hash') AS spec_hash, started.actor, started.os_user,
       json_extract(ended.data, '$.exit_status') AS exit_status,
       json_extract(started.data, '$.inputs_hash') AS inputs_hash,
       started.time_ms, ended.at AS ended_ms, json_extract(ended.data, '$.inconclusive') IS 1 AS inconclusive
FROM log AS started
LEFT JOIN events AS ended INDEXED BY events_ending
  ON ended.type = 'run-ended' AND json_extract(ended.data, '$.started') = +started.seq
WHERE started.type = 'run-started';

CREATE INDEX IF NOT EXISTS events_ordering ON events (loop)
WHERE type = 'activated' AND coalesce(json_extract(data, '$.trial'), json_extract(data, '$.expires_at'));

-- Active revisions that will be rolled back if one of their first `trial` runs fails, or at `expires_at`.
CREATE VIEW IF NOT EXISTS standing_orders AS
SELECT seq, loop, candidate, approved_at, approved_by, reason, trial,
       strftime('%Y-%m-%d %H:%M:%f', expires_ms / 1000.0, 'unixepoch') AS expires_at, expires_ms
FROM (
  SELECT seq, loop, candidate, strftime('%Y-%m-%d %H:%M:%f', at / 1000.0, 'unixepoch') AS approved_at,
         actor AS approved_by, json_extract(data, '$.reason') AS reason,
         CASE WHEN NOT EXISTS (SELECT 1 FROM events WHERE type = 'trial-passed' AND loop = this.loop AND seq > this.seq)
              THEN json_extract(data, '$.trial') END AS trial,
         json_extract(data, '$.expires_at') AS expires_ms
  FROM events AS this INDEXED BY events_ordering
  WHERE type = 'activated' AND coalesce(json_extract(data, '$.trial'), json_extract(data, '$.expires_at'))
    AND NOT EXISTS (SELECT 1 FROM events
                    WHERE type IN ('activated', 'rolled-back', 'kept') AND loop = this.loop AND seq > this.seq))
WHERE coalesce(trial, expires_ms);

CREATE VIEW IF NOT EXISTS holds AS
SELECT seq, loop, time AS since, actor, reason
FROM log AS held
WHERE type = 'held'
  AND NOT EXISTS (SELECT 1 FROM events WHERE type IN ('held', 'released') AND loop = held.loop AND seq > held.seq);

-- Count refusals with sum(times): one row can stand for a streak of the same one.
DROP VIEW IF EXISTS refusals;
CREATE VIEW IF NOT EXISTS refusals AS
SELECT seq, time, loop, candidate, actor, os_user, json_extract(data, '$.action') AS action,
       json_extract(data, '$.code') AS code, json_extract(data, '$.message') AS why, reason,
       coalesce(json_extract(data, '$.times'), 1) AS times
FROM log
WHERE type = 'refused';
