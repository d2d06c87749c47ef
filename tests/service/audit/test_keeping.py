import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from tests.world import HARMLESS, LOOP, TIGHTER, World, finish

WHY = ("--reason", "reviewed")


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


@pytest.mark.parametrize("name", ["circle", "circle/below", "draft"])
def test_a_backup_to_a_place_that_is_no_folder_gets_a_message(world, name):
    (world.folder / "circle").symlink_to("circle")
    (world.folder / "draft").touch()
    assert "name a new folder" in world.refused("audit", "backup", world.folder / name)


def test_a_backup_leaves_out_what_is_disposable(world):
    for name in ("cache", "claims"):
        (world.root / name).mkdir(exist_ok=True)
        (world.root / name / "something").touch()
    world.ok("audit", "backup", world.folder / "backup")
    assert {"cache", "claims"}.isdisjoint(os.listdir(world.folder / "backup"))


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
