import json

import pytest

from tests.corpus import base, edited
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER, hash_of

WHY = ("--reason", "reviewed")


def register(world, artifact, **fields):
    """As Loopy's own operator would."""
    spec_hash = hash_of((artifact / "loop.source.yaml").read_bytes())
    entry = {
        "id": artifact.name,
        "path": str(artifact),
        "target": "standalone",
        "specHash": spec_hash,
        **fields,
    }
    world.root.mkdir(exist_ok=True)
    (world.root / "registry.json").write_text(json.dumps({"schemaVersion": 1, "loops": [entry]}))


def test_the_registry_is_in_loopys_format_sorted_by_id_with_real_paths(empty):
    artifact = empty.artifact("zeta")
    (artifact / "schedule").mkdir()
    (artifact / "schedule" / "crontab.txt").touch()
    (empty.folder / "link").symlink_to(artifact)
    empty.ok("install", empty.folder / "link")
    empty.install("alpha")
    alpha, zeta = empty.read("registry.json")["loops"]
    assert zeta | {"installedAt": 0} == {
        "id": "zeta",
        "path": str(artifact),
        "target": "standalone",
        "specHash": hash_of(empty.source("zeta").read_bytes()),
        "installedAt": 0,
        "schedulerAuthority": "host",
        "concurrency": 1,
        "missedRunPolicy": "latest",
        "hostScheduleDetected": True,
    }
    assert empty.ok("list").out == f"alpha\thost\t{alpha['path']}\nzeta\thost\t{artifact}\n"


def test_without_a_lock_file_the_id_is_the_folders_name(empty):
    artifact = empty.artifact("from-folder", base(LOOP))
    (artifact / "loop.lock").unlink()
    assert empty.ok("install", artifact, "--json").json["id"] == "from-folder"


def test_reading_an_absent_state_root_creates_nothing(empty):
    assert empty.ok("list").out == ""
    assert "no loop" in empty.refused("evolve", "list", LOOP)
    assert not empty.root.exists()


def test_bad_artifacts_are_refused(world):
    assert "has no loop.source.yaml" in world.refused("install", world.folder)
    assert "loop.source.yaml:42:1" in world.refused(
        "install", world.artifact("bad", edited(base(LOOP), BROKEN))
    )
    assert "does not match" in world.refused("install", world.artifact("odd", loop_id="../up"))
    assert "already registered at" in world.refused("install", world.artifact("twin", loop_id=LOOP))
    (world.source().parent / "loop.lock").write_text('{"loop_id": "fresh-start"}')
    assert "already registered as" in world.refused("install", world.source().parent)
    assert [each["id"] for each in world.read("registry.json")["loops"]] == [LOOP]


def test_a_rollback_can_name_the_original_by_its_hash(world):
    original = world.source().read_bytes()
    world.activate(HARMLESS), world.activate(TIGHTER)
    world.ok("evolve", "rollback", LOOP, "--to", hash_of(original)[:10], "--reason", "neither helped")
    assert world.source().read_bytes() == original


def test_a_near_miss_is_pointed_at_the_artifact_folder(empty):
    folder = empty.artifact().rename(empty.folder / "standalone")
    for named in (empty.folder, folder / "loop.source.yaml"):
        assert f"perhaps `{folder}`" in empty.refused("install", named)


def test_uninstalling_says_that_loopys_scheduler_loses_the_loop(world):
    world.schedule_by_loopy()
    assert "`handoff`" in world.ok("uninstall", LOOP).err


def test_an_artifact_that_has_gone_is_not_to_be_adopted(world):
    world.source().parent.rename(world.folder / "moved")
    assert ("if the artifact moved" in (said := world.ok("list").err), "evolve adopt" in said) == (
        True,
        False,
    )


def test_installing_again_changes_nothing(world):
    world.activate(HARMLESS)
    before = world.types(), world.read("registry.json")
    assert "already installed" in world.ok("install", world.source().parent).out
    assert (world.types(), world.read("registry.json")) == before


def test_a_loop_that_loopy_registered_works_as_it_is(empty):
    register(empty, empty.artifact())
    original = empty.source().read_bytes()
    empty.activate(HARMLESS)
    empty.ok("evolve", "rollback", LOOP, *WHY)
    assert empty.source().read_bytes() == original
    empty.assert_consistent()


def test_an_invalid_installed_spec_needs_the_base_invalid_waiver(empty):
    register(empty, empty.artifact(spec=edited(base(LOOP), BROKEN)))
    empty.activate(BROKEN[::-1], waive="base-invalid")
    empty.assert_consistent()


@pytest.mark.parametrize("name", ["registry.json", "scheduler.json", f"revisions/{LOOP}/active.json"])
def test_a_newer_schema_is_refused_by_name_and_left_alone(world, name):
    candidate, source = world.propose(HARMLESS), world.source().read_bytes()
    (world.root / name).write_text('{"schemaVersion": 2, "loops": 7}')
    assert f"{name}` has schemaVersion 2" in world.refused("evolve", "approve", LOOP, candidate, *WHY)
    assert (world.read(name), world.source().read_bytes()) == ({"schemaVersion": 2, "loops": 7}, source)


def test_uninstall_keeps_the_history_and_the_same_bytes_resume_it(world):
    candidate = world.activate(HARMLESS)
    world.ok("uninstall", LOOP)
    assert (world.ok("list").out, world.read("registry.json")["loops"]) == ("", [])
    assert world.show(candidate)["status"] == "active"
    assert "no loop" in world.refused("evolve", "rollback", LOOP, *WHY)
    world.ok("audit", "verify")
    world.ok("install", world.source().parent)
    world.ok("evolve", "rollback", LOOP, *WHY)
    world.assert_consistent()


def test_other_bytes_under_an_uninstalled_id_are_drift(world):
    world.ok("uninstall", LOOP)
    world.hand_edit(COSTLIER)
    assert "drifted" in world.refused("install", world.source().parent)
    assert world.loop()["drifted"]
    assert world.ok("evolve", "adopt", LOOP).out.endswith("gates=budget-tokens,budget-wallclock\n")


class TestAHandEdit:
    def test_blocks_every_change_and_is_kept(self, world):
        world.activate(HARMLESS)
        candidate, draft = world.propose(TIGHTER), world.draft(TIGHTER)
        edit = world.hand_edit(COSTLIER)
        for words in (
            ("evolve", "approve", LOOP, candidate, *WHY),
            ("evolve", "rollback", LOOP, *WHY),
            ("evolve", "propose", LOOP, draft),
            ("install", world.source().parent),
        ):
            assert "evolve adopt" in world.refused(*words)
        assert world.source().read_bytes() == edit
        assert "drifted" in world.ok("list").err
        assert world.show(candidate)["stale"]

    def test_is_adopted_through_the_gates_and_can_be_rolled_back(self, world):
        original, edit = world.source().read_bytes(), world.hand_edit(COSTLIER)
        candidate = world.ok("evolve", "adopt", LOOP).out.split("\t")[0]
        assert not world.show(candidate)["stale"]
        assert "needs a waiver" in world.refused("evolve", "approve", LOOP, candidate, *WHY)
        world.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", "budget-tokens,budget-wallclock")
        assert world.source().read_bytes() == edit
        world.assert_consistent()
        world.ok("evolve", "rollback", LOOP, *WHY)
        assert world.source().read_bytes() == original

    def test_edited_again_after_adoption_cannot_be_approved(self, world):
        world.hand_edit(HARMLESS)
        candidate = world.ok("evolve", "adopt", LOOP).out.split("\t")[0]
        world.hand_edit(COSTLIER)
        assert "drifted" in world.refused("evolve", "approve", LOOP, candidate, *WHY)

    def test_rejected_is_said_to_be_still_in_place(self, world):
        edit = world.hand_edit(COSTLIER)
        candidate = world.ok("evolve", "adopt", LOOP).out.split("\t")[0]
        assert "still in place" in world.ok("evolve", "reject", LOOP, candidate, *WHY).err
        assert world.source().read_bytes() == edit

    @pytest.mark.parametrize("edit", [b"not even \xff yaml", b"", None])
    def test_is_undone_by_restore_which_keeps_a_copy(self, world, edit):
        world.activate(HARMLESS)
        recorded = world.source().read_bytes()
        world.source().unlink() if edit is None else world.source().write_bytes(edit)
        world.ok("evolve", "restore", LOOP, *WHY)
        assert world.source().read_bytes() == recorded
        assert edit is None or (world.root / "kept" / LOOP / hash_of(edit)).read_bytes() == edit
        world.assert_consistent()

    def test_must_exist_to_be_adopted_or_restored(self, world):
        assert "no edit to adopt" in world.refused("evolve", "adopt", LOOP)
        assert "nothing to restore" in world.refused("evolve", "restore", LOOP, *WHY)

    def test_made_before_loopyd_saw_the_loop_is_adopted_with_nothing_to_compare(self, empty):
        register(empty, empty.artifact())
        empty.hand_edit(COSTLIER)
        assert "no intact copy" in empty.refused("evolve", "restore", LOOP, *WHY)
        candidate = empty.ok("evolve", "adopt", LOOP).out.split("\t")[0]
        empty.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", "base-invalid")
        empty.assert_consistent()


class TestAnotherToolChangingTheRegistry:
    def test_along_with_the_source_is_drift(self, world):
        world.hand_edit(COSTLIER)
        register(world, world.source().parent)
        assert world.loop()["drifted"]
        candidate = world.ok("evolve", "adopt", LOOP).out.split("\t")[0]
        world.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", "budget-tokens,budget-wallclock")
        world.assert_consistent()

    @pytest.mark.parametrize("change", [{"specHash": "0" * 64}, {"path": "/elsewhere"}, {"id": "other"}])
    def test_alone_is_drift_that_restore_mends(self, world, change):
        candidate = world.propose(HARMLESS)
        register(world, world.source().parent, **change)
        assert "registry entry" in world.loop()["drift"]
        assert "drifted" in world.refused("evolve", "approve", LOOP, candidate, *WHY)
        world.ok("evolve", "restore", LOOP, *WHY)
        world.assert_consistent()
