-- A revision that an unattended rollback brings back goes on trial again, if it had not passed.

DROP VIEW IF EXISTS standing_orders;
DROP INDEX IF EXISTS events_ordering;
CREATE INDEX events_ordering ON events (loop)
WHERE type IN ('activated', 'reinstated') AND coalesce(json_extract(data, '$.trial'), json_extract(data, '$.expires_at'));

-- Active revisions that will be rolled back if one of their first `trial` runs fails, or at `expires_at`.
CREATE VIEW standing_orders AS
SELECT seq, loop, candidate, approved_at, approved_by, reason, trial,
       strftime('%Y-%m-%d %H:%M:%f', expires_ms / 1000.0, 'unixepoch') AS expires_at, expires_ms
FROM (
  SELECT seq, loop, candidate, strftime('%Y-%m-%d %H:%M:%f', at / 1000.0, 'unixepoch') AS approved_at,
         actor AS approved_by, json_extract(data, '$.reason') AS reason,
         CASE WHEN NOT EXISTS (SELECT 1 FROM events WHERE type = 'trial-passed' AND loop = this.loop AND seq > this.seq)
              THEN json_extract(data, '$.trial') END AS trial,
         json_extract(data, '$.expires_at') AS expires_ms
  FROM events AS this INDEXED BY events_ordering
  WHERE type IN ('activated', 'reinstated') AND coalesce(json_extract(data, '$.trial'), json_extract(data, '$.expires_at'))
    AND NOT EXISTS (SELECT 1 FROM events
                    WHERE type IN ('activated', 'rolled-back', 'kept') AND loop = this.loop AND seq > this.seq))
WHERE coalesce(trial, expires_ms);
