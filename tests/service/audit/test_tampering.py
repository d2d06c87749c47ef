import json
import sqlite3
from contextlib import closing

import pytest

from evolve.store.chain import COLUMNS, GENESIS, link
from tests.api.client import CANDIDATES, Client
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, hash_of

WHY = ("--reason", "reviewed")
DAMAGE = {
    "changed": lambda path: path.write_bytes(path.read_bytes() + b" "),
    "missing": lambda path: path.unlink(),
}


@pytest.fixture
def history(world):
    world.activate(HARMLESS)
    world.ok("evolve", "reject", LOOP, world.propose(TIGHTER), *WHY)
    return world


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("name", ["candidate.yaml", "base.yaml", "evidence.json"])
def test_a_damaged_file_is_refused_by_hash_and_never_installed(world, name, damage):
    candidate, source = world.propose(HARMLESS), world.source().read_bytes()
    DAMAGE[damage](world.stored(candidate, name))
    assert name in world.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert world.source().read_bytes() == source
    assert name in world.refused("audit", "verify")
    assert name in world.show(candidate)["damaged"]
    world.ok("evolve", "list", LOOP)
    world.ok("evolve", "reject", LOOP, candidate, *WHY)


def test_a_damaged_base_is_never_restored(world):
    for path in (world.stored(world.activate(HARMLESS), "base.yaml"), *world.root.glob("kept/*/*")):
        path.write_bytes(world.draft(COSTLIER).read_bytes())
    assert "no intact copy" in world.refused("evolve", "rollback", LOOP, *WHY)


def test_damage_to_what_is_undone_does_not_block_a_rollback_and_the_source_is_kept(world):
    candidate = world.activate(HARMLESS)
    source = world.source().read_bytes()
    for name in ("candidate.yaml", "evidence.json"):
        world.stored(candidate, name).unlink()
    world.ok("evolve", "rollback", LOOP, *WHY)
    assert (world.root / "kept" / LOOP / hash_of(source)).read_bytes() == source


def test_newer_evidence_is_refused_by_name_and_not_migrated(world):
    path = world.stored(candidate := world.propose(HARMLESS), "evidence.json")
    path.write_text(newer := json.dumps({"schemaVersion": 2, "gates": "another shape"}))
    assert "schemaVersion 2" in world.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert "schemaVersion 2" in world.run("evolve", "show", LOOP, candidate).err
    assert path.read_text() == newer


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET actor = 'x'",
        "DELETE FROM events",
        "INSERT OR REPLACE INTO events SELECT * FROM events WHERE seq = (SELECT max(seq) FROM events)",
        "INSERT INTO events VALUES (100, 0, NULL, NULL, 'gap', 'x', 'x', 'cli', '{}', 'x')",
    ],
)
def test_the_database_refuses_to_change_history(history, statement):
    with (
        closing(sqlite3.connect(history.root / "audit.db")) as shell,
        pytest.raises(sqlite3.Error, match="append-only"),
    ):
        shell.execute(statement)


@pytest.mark.parametrize("column", [*COLUMNS.split(", ")[1:], "hash"])
def test_verify_names_the_first_altered_event(history, column):
    history.tamper(f"UPDATE events SET {column} = '{{}}' WHERE seq IN (4, 6)")
    assert history.refused("audit", "verify").startswith("loopyd: event 4 ")


def test_verify_names_a_removed_event(history):
    history.tamper("DELETE FROM events WHERE seq = 3")
    assert "event 3 is missing" in history.refused("audit", "verify")


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("DROP TRIGGER events_refuse_delete", "trigger `events_refuse_delete` is missing"),
        ("DROP VIEW waivers; CREATE VIEW waivers AS SELECT 1", "view `waivers` was altered"),
        (
            "CREATE TRIGGER hush BEFORE INSERT ON events BEGIN SELECT RAISE(IGNORE); END",
            "`hush` is not one of ours",
        ),
    ],
)
def test_verify_checks_the_triggers_and_views(history, script, named):
    with closing(sqlite3.connect(history.root / "audit.db")) as shell:
        shell.executescript(script)
    assert named in history.refused("audit", "verify")


def test_verify_checks_each_installed_source(history):
    history.hand_edit(COSTLIER)
    assert "`ship-watch`: loop.source.yaml was changed" in history.refused("audit", "verify")


def test_verify_names_compiled_output_that_was_changed(empty):
    artifact = empty.artifact(factory_version="0.7.1")
    (artifact / "loop.mjs").write_text("// as compiled")
    empty.ok("install", artifact), empty.ok("audit", "verify")
    (artifact / "loop.mjs").write_text("// something else")
    assert "`loop.mjs`" in empty.refused("audit", "verify")


@pytest.mark.parametrize("content", ["", "[]", None])
@pytest.mark.parametrize("name", ["scheduler.json", "registry.json", f"revisions/{LOOP}/active.json"])
def test_verify_names_a_file_that_loopy_could_not_read(history, name, content):
    path = history.root / name
    path.unlink(missing_ok=True)
    path.mkdir() if content is None else path.write_text(content)
    result = history.run("audit", "verify", "--json")
    assert (result.status, name in result.json["breaks"][0]) == (1, True)


def test_verify_notices_a_cut_that_leaves_files_behind(history):
    history.tamper("DELETE FROM events WHERE seq > 5")
    assert "named by no event" in history.refused("audit", "verify")


def test_a_deleted_database_is_no_pass_and_no_fresh_start(history):
    for path in history.root.glob("audit.db*"):
        path.unlink()
    for command in ("list", "audit log", "audit verify", "audit head", "audit migrate", "token list"):
        assert "is gone" in history.refused(*command.split())
    for command in ("evolve list", "policy show", "evolve outcomes", "fixtures list"):
        assert "is gone" in history.refused(*command.split(), LOOP)
    assert "is gone" in history.refused("evolve", "propose", LOOP, history.source())
    for path in ("/api/v1/loops", "/api/v1/audit", CANDIDATES):
        assert Client(history).get(path, 503)["code"] == "lost-database"


def test_a_head_token_stays_good_as_history_grows_and_detects_a_cut(history):
    earlier = history.ok("audit", "head").out.strip()
    history.ok("policy", "set", LOOP, "second-person", "on")
    head = history.ok("audit", "head").out.strip()
    history.ok("audit", "verify", "--head", earlier)
    history.tamper("DELETE FROM events WHERE type = 'policy-set'")
    history.ok("audit", "verify")
    assert "was cut" in history.refused("audit", "verify", "--head", head)
    assert "not a head token" in history.refused("audit", "verify", "--head", "")


def test_a_head_token_detects_a_history_rewritten_with_fresh_hashes(history):
    head = history.ok("audit", "head").out.strip()
    history.tamper("UPDATE events SET actor = 'bob' WHERE actor = 'alice'")
    previous = GENESIS
    for row in history.sql(f"SELECT {COLUMNS} FROM events ORDER BY seq"):
        previous = link(previous, row)
        history.tamper(f"UPDATE events SET hash = '{previous}' WHERE seq = {row[0]}")
    history.ok("audit", "verify")
    assert "was rewritten" in history.refused("audit", "verify", "--head", head)


def test_a_file_that_is_no_database_gets_a_message(history):
    for path in history.root.glob("audit.db-*"):
        path.unlink()
    (history.root / "audit.db").write_text("not a database " * 100)
    assert "audit.db" in history.refused("list")
