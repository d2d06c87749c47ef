import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.world import HARMLESS, LOOP, TIGHTER, World, finish, hash_of

WHY = ("--reason", "reviewed")
SECRET = ("Watch a rollout", "ghp_S3CRET")


def holding_the_secret(world):
    return [name for name, content in world.files(world.root).items() if b"S3CRET" in content]


def in_the_shell(world, script):
    with closing(sqlite3.connect(world.root / "audit.db")) as shell:
        shell.executescript(script)


def test_a_backup_made_while_writers_run_is_whole_and_owner_only(world):
    world.activate(HARMLESS)
    writers = [world.start("evolve", "propose", LOOP, world.draft(TIGHTER)) for _ in range(6)]
    copies = []
    while any(writer.poll() is None for writer in writers) and len(copies) < 10:
        copies.append(World(world.folder / f"copy-{len(copies)}"))
        world.ok("audit", "backup", copies[-1].root)
    assert {finish(writer).status for writer in writers} == {0}
    for copy in copies:
        modes = {
            (path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (copy.root, *copy.root.rglob("*"))
        }
        assert modes == {(True, 0o700), (False, 0o600)}
        copy.ok("audit", "verify")


def test_a_restored_backup_carries_on(world):
    original = world.source().read_bytes()
    world.activate(HARMLESS)
    world.ok("audit", "backup", world.folder / "backup")
    shutil.rmtree(world.root)
    (world.folder / "backup").rename(world.root)
    world.ok("evolve", "rollback", LOOP, *WHY)
    assert (world.source().read_bytes(), world.sql("PRAGMA journal_mode")) == (original, [("wal",)])
    world.assert_consistent()


def test_a_backup_overwrites_nothing(world):
    assert "not an empty folder" in world.refused("audit", "backup", world.folder)
    assert "inside the state root" in world.refused("audit", "backup", world.root / "copy")


def test_redact_deletes_a_final_candidates_files_and_verify_still_passes(world):
    candidate = world.propose(SECRET)
    assert "reject it" in world.refused("audit", "redact", LOOP, candidate, *WHY)
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    assert (holding_the_secret(world), world.types()[-1]) == ([], "redacted")
    assert "redacted" in world.ok("evolve", "show", LOOP, candidate).out
    assert "redacted" in world.refused("evolve", "propose", LOOP, "--from", candidate)
    world.ok("audit", "verify")


def test_redact_names_other_candidates_that_hold_the_same_bytes(world):
    leaked = world.activate(SECRET)
    later = world.propose(HARMLESS)
    world.ok("evolve", "rollback", LOOP, *WHY)
    assert later in world.ok("audit", "redact", LOOP, leaked, *WHY).err
    world.ok("evolve", "reject", LOOP, later, *WHY)
    world.ok("audit", "redact", LOOP, later, *WHY)
    assert holding_the_secret(world) == []


def test_redact_also_deletes_the_kept_copy_of_a_hand_edit(world):
    world.hand_edit(SECRET)
    candidate = world.ok("evolve", "adopt", LOOP, "--json").json["id"]
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    assert holding_the_secret(world) == []
    world.ok("audit", "verify")


def test_redact_takes_the_hash_of_a_kept_hand_edit(world):
    edit = world.hand_edit(SECRET)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("audit", "redact", LOOP, hash_of(edit), *WHY)
    assert holding_the_secret(world) == []
    world.ok("audit", "verify")


def test_redact_spares_kept_bytes_that_are_still_needed(world):
    candidate = world.ok("evolve", "propose", LOOP, world.source(), "--json").json["id"]
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    world.hand_edit(HARMLESS)
    world.ok("evolve", "restore", LOOP, *WHY)


def test_the_empty_file_that_the_sqlite3_shell_leaves_is_no_database(empty):
    empty.root.mkdir()
    (empty.root / "audit.db").touch()
    empty.install()
    assert stat.S_IMODE((empty.root / "audit.db").stat().st_mode) == 0o600


@pytest.mark.skipif(os.getuid() != 0, reason="needs root")
def test_root_does_not_write_in_another_users_state_root(world):
    os.chown(world.root / "registry.json", 1234, 1234)
    assert "sudo -u" in world.refused("evolve", "propose", LOOP, world.source())


def test_a_newer_database_is_refused_by_name(world):
    in_the_shell(
        world, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('loopyd', '0099_future')"
    )
    for words in (("list",), ("audit", "migrate"), ("evolve", "rollback", LOOP, *WHY)):
        assert "`0099_future`" in world.refused(*words)
