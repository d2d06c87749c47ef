-- A candidate can be withdrawn by its author, or proposed afresh. The views keep their columns and gain some.

DROP VIEW IF EXISTS pending;
DROP VIEW IF EXISTS candidates;
DROP VIEW IF EXISTS status_changes;
DROP INDEX IF EXISTS events_settling;

-- A candidate's status is named by the last of these events, as STATUS_AFTER in lifecycle/candidate.py has it.
CREATE INDEX events_settling ON events (loop, candidate)
WHERE type IN ('activated', 'reinstated', 'superseded', 'rejected', 'withdrawn', 'rolled-back', 'unwound');

CREATE VIEW status_changes AS
SELECT seq, time, time_ms, loop, candidate, type, actor, reason,
       CASE type WHEN 'activated' THEN 'active' WHEN 'reinstated' THEN 'active'
                 WHEN 'withdrawn' THEN 'rejected' WHEN 'unwound' THEN 'rolled-back' ELSE type END AS status,
       json_extract(data, '$.waivers') AS waivers
FROM log
WHERE type IN ('activated', 'reinstated', 'superseded', 'rejected', 'withdrawn', 'rolled-back', 'unwound');

CREATE VIEW candidates AS
SELECT p.seq, p.loop, p.candidate, coalesce(latest.status, 'candidate') AS status,
       p.proposed_at, p.proposer, p.base_hash, p.spec_hash, p.base_score, p.score, p.fatal_gates, p.required_waivers,
       decision.time AS decided_at, decision.actor AS decided_by, decision.reason, decision.waivers,
       p.adopted, p.imported,
       EXISTS (SELECT 1 FROM events WHERE loop = p.loop AND candidate = p.candidate AND type = 'redacted') AS redacted,
       p.proposed_ms, coalesce(latest.time_ms, p.proposed_ms) AS updated_ms, decision.time_ms AS decided_ms, p.data,
       coalesce(json_extract(p.data, '$.authors'), json_array(p.proposer)) AS authors,
       coalesce(json_extract(p.data, '$.reason'), json_extract(p.data, '$.carried_reason.text')) AS proposal_reason,
       decision.type IS 'withdrawn' AS withdrawn,
       EXISTS (SELECT 1 FROM events
               WHERE loop = p.loop AND candidate = p.candidate AND type = 'base-redacted') AS base_redacted,
       (SELECT json_extract(data, '$.successor') FROM events
        WHERE loop = p.loop AND candidate = p.candidate AND type = 'reproposed' ORDER BY seq DESC LIMIT 1) AS successor
FROM proposals AS p
LEFT JOIN status_changes AS latest ON latest.seq =
  (SELECT max(seq) FROM status_changes WHERE loop = p.loop AND candidate = p.candidate)
LEFT JOIN status_changes AS decision ON decision.seq =
  (SELECT max(seq) FROM status_changes
   WHERE loop = p.loop AND candidate = p.candidate AND type NOT IN ('superseded', 'reinstated'));

-- What waits for a decision. Here, stale is by the record. loopyd also counts a source that was edited by hand.
CREATE VIEW pending AS
SELECT seq, loop, candidate, proposed_at, proposer, base_score, score, fatal_gates, required_waivers,
       base_hash IS NOT (SELECT spec_hash FROM placements WHERE loop = p.loop ORDER BY seq DESC LIMIT 1) AS stale,
       base_hash, spec_hash, adopted
FROM proposals AS p
WHERE NOT EXISTS (SELECT 1 FROM status_changes WHERE loop = p.loop AND candidate = p.candidate)
  AND NOT EXISTS (SELECT 1 FROM events WHERE loop = p.loop AND candidate = p.candidate AND type = 'reproposed');
