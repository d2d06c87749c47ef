-- Every request looks its token up, however many were ever made or revoked.
CREATE INDEX IF NOT EXISTS events_by_token_hash ON events (json_extract(data, '$.token_hash'))
WHERE json_extract(data, '$.token_hash') IS NOT NULL;

CREATE INDEX IF NOT EXISTS events_revoking ON events (type, json_extract(data, '$.name'))
WHERE type = 'token-revoked';

-- The named tokens that work now. `loops` is a JSON array, or NULL for a token that sees every loop.
DROP VIEW IF EXISTS tokens;
CREATE VIEW tokens AS
SELECT seq, json_extract(data, '$.name') AS name, json_extract(data, '$.role') AS role,
       time AS created_at, time_ms AS created_ms, actor AS created_by,
       json_extract(data, '$.token_hash') AS token_hash, json_extract(data, '$.loops') AS loops
FROM log AS created
WHERE type = 'token-created' AND NOT EXISTS (
  SELECT 1 FROM events WHERE type = 'token-revoked' AND seq > created.seq
  AND json_extract(data, '$.name') = json_extract(created.data, '$.name'));
