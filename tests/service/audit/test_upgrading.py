"""What a release stored opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from evolve.api import daemon
from evolve.service.settings.tokens import authenticate
from evolve.store.schema import migration_names
from tests.corpus import PROJECT
from tests.world import HARMLESS, LOOP, World, finish, hash_of

RELEASED = PROJECT / "golden" / "released" / "ccfaee8"
ANSWERS = json.loads((RELEASED / "answers.json").read_text(encoding="utf-8"))
WHY = ("--reason", "reviewed")


@pytest.fixture
def old(tmp_path, monkeypatch):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return World(tmp_path)


def assert_shows_every_candidate(world):
    for loop, summaries in ANSWERS["candidates"].items():
        listed = world.ok("evolve", "list", loop, "--json").json
        assert {each["id"]: each["status"] for each in listed} == world.statuses(loop)
        shown = {name: world.show(name, loop) for name in summaries}
        assert {name: (each["summary"], each.get("damaged")) for name, each in shown.items()} == {
            name: (summary, None) for name, summary in summaries.items()
        }


def test_migrating_keeps_every_event_and_every_views_answers(old):
    queries = [
        f"SELECT {', '.join(column for _, column, *_ in old.sql(f'PRAGMA table_info({name})'))} FROM {name}"
        for (name,) in old.sql("SELECT name FROM sqlite_master WHERE type = 'view' AND name <> 'log'")
    ]
    events, answers = old.sql("SELECT * FROM events"), [set(old.sql(query)) for query in queries]

    migration = old.ok("audit", "migrate", "--json").json
    assert tuple(migration["applied"]) == migration_names()[2:]
    assert (old.sql("SELECT * FROM events")[:-1], old.types()[-1]) == (events, "migrated")
    assert [set(old.sql(query)) for query in queries] == answers
    with closing(sqlite3.connect(migration["backup"])) as backup:
        assert backup.execute("SELECT * FROM events").fetchall() == events
        assert backup.execute("SELECT max(name) FROM _sqlite_migrations").fetchone() == ("0002_views",)
    assert old.ok("audit", "migrate").out == "already up to date\n"

    old.ok("audit", "verify", "--head", ANSWERS["head"])
    assert_shows_every_candidate(old)
    assert len(old.ok("audit", "log", "--after", "0").out.splitlines()) == len(events) + 1
    assert authenticate(old.home, "the-token-that-stays").role == "proposer"
    assert authenticate(old.home, "the-token-that-goes") is None


def test_every_loop_rolls_back_to_its_original_and_takes_new_proposals(old):
    old.ok("audit", "migrate")
    for loop in ANSWERS["candidates"]:
        ((original,),) = old.sql("SELECT spec_hash FROM revisions WHERE loop = ? ORDER BY seq LIMIT 1", loop)
        old.ok("evolve", "rollback", loop, "--to", "original", *WHY)
        assert hash_of(old.source(loop).read_bytes()) == original
    old.activate(HARMLESS)
    old.ok("audit", "verify", "--head", ANSWERS["head"])


def test_a_second_server_does_not_migrate_the_database_from_under_the_first(old):
    events = old.types()
    with daemon.announced(old.home, 3210):
        assert "already running" in old.process("up", "--port", "0").err
    assert old.types() == events


def test_reading_answers_without_migrating(old):
    before = old.files()
    assert [each["id"] for each in old.ok("list", "--json").json] == sorted(ANSWERS["candidates"])
    old.ok("audit", "verify", "--head", ANSWERS["head"])
    old.ok("evolve", "rollback", LOOP, *WHY, "--dry-run")
    assert "budget-tokens" in old.ok("audit", "export", "waivers").out
    assert_shows_every_candidate(old)
    assert {name: content for name, content in old.files().items() if "/cache/" not in name} == before


@pytest.mark.parametrize("words", [("exec", LOOP, "--", "true"), ("evolve", "rollback", LOOP, *WHY)])
def test_cron_and_a_rollback_go_on_after_an_upgrade_which_is_backed_up_once_and_recorded(old, words):
    migrations = old.types().count("migrated")
    neighbour = old.start("token", "create", "meanwhile", "--role", "viewer")
    results = [old.process(*words), finish(neighbour)]
    assert [result.status for result in results] == [0, 0], results
    (backup,) = (old.root / "backups").iterdir()
    assert sum(str(backup) in result.err for result in results) == 1
    assert old.types().count("migrated") == migrations + 1
    old.ok("audit", "verify", "--head", ANSWERS["head"])


def test_a_migration_that_fails_leaves_the_database_as_it_was(old, monkeypatch):
    schema = old.sql("SELECT * FROM sqlite_master")
    monkeypatch.setattr(
        "evolve.store.migrate.migration_script",
        lambda name: "DROP VIEW no_such" if name == migration_names()[-1] else "DROP VIEW IF EXISTS log",
    )
    assert "no_such" in old.refused("audit", "migrate")
    assert (old.sql("SELECT * FROM sqlite_master"), list((old.root / "backups").iterdir())) == (schema, [])
