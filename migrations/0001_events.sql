-- The one table of facts. Everything else is derived from it.
CREATE TABLE IF NOT EXISTS events (
  seq       INTEGER PRIMARY KEY,  -- the order; never trust the clock for that
  at        INTEGER NOT NULL,     -- Unix milliseconds
  loop      TEXT,
  candidate TEXT,
  type      TEXT NOT NULL,
  actor     TEXT NOT NULL,        -- who they said they were, or their token's name
  os_user   TEXT NOT NULL,        -- who the system said they were
  surface   TEXT NOT NULL,        -- cli, api or import
  data      TEXT NOT NULL CHECK (json_valid(data)),
  hash      TEXT NOT NULL         -- covers this row and the hash before it
);

CREATE TRIGGER IF NOT EXISTS events_refuse_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

CREATE TRIGGER IF NOT EXISTS events_refuse_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

-- INSERT OR REPLACE fires no delete trigger, so it is stopped here, and gaps with it.
CREATE TRIGGER IF NOT EXISTS events_refuse_replace BEFORE INSERT ON events
WHEN NEW.seq IS NOT coalesce((SELECT max(seq) FROM events), 0) + 1
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

-- Every index ends with seq, so "the latest such event" is one seek.
CREATE INDEX IF NOT EXISTS events_by_loop ON events (loop);
CREATE INDEX IF NOT EXISTS events_by_type ON events (type);
CREATE INDEX IF NOT EXISTS events_by_type_and_loop ON events (type, loop);
CREATE INDEX IF NOT EXISTS events_by_candidate ON events (loop, candidate, type) WHERE candidate IS NOT NULL;
CREATE INDEX IF NOT EXISTS events_by_actor ON events (actor);
CREATE INDEX IF NOT EXISTS events_by_time ON events (at);
