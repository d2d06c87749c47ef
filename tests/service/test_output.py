"""Compiled output, on Loopy's recorded locks. A small script stands in for its compiler."""

import json
import os
import shutil

import pytest

from evolve.lifecycle.events import NewEvent, Rebuilt
from evolve.service.home import identify, now
from evolve.service.protocol.session import writing
from tests.corpus import PROJECT, base, edited
from tests.world import COSTLIER, HARMLESS, LOOP, REWORDED, finish, hash_of

WHY = ("--reason", "reviewed")
ENTRIES = {
    "standalone": "loop.mjs",
    "babysitter": "process.mjs",
    "claude-code": f"{LOOP}.loop.md",
    "claude-native": f".claude/skills/{LOOP}/SKILL.md",
    "n8n": f"{LOOP}.n8n.json",
}
CASES = " ".join(f"{target}) cp loop.source.yaml {entry};;" for target, entry in ENTRIES.items())
LOOPC = f"""#!/bin/sh
echo "$3" >> "$0.calls"
target=$(basename "$2")
[ "$3" != --out ] || {{ cp -R "$2/." "$4" && set -- reprint "$4"; }}
cd "$2" && cp {PROJECT}/golden/locks/$target.json loop.lock || exit
echo "$3 $4" > arguments
case $target in {CASES} esac
"""
REPRINTS_ONLY_IN_PLACE = LOOPC.replace("\n", '\n[ "$3" != --out ] || exit 1\n', 1)


def compiled(world, *targets):
    """Lays the targets out as `loopc compile` does, installs the first, and returns each one's entry file."""
    loopc = world.folder / "bin" / "loopc"
    loopc.parent.mkdir()
    loopc.write_text(LOOPC)
    loopc.chmod(0o755)
    world.env["PATH"] = f"{loopc.parent}:{os.environ['PATH']}"
    entries = []
    for target in targets:
        folder = world.folder / "out" / target
        entries.append(entry := folder / ENTRIES[target])
        entry.parent.mkdir(parents=True)
        entry.write_text(base(LOOP))
        (folder / "loop.source.yaml").write_text(base(LOOP))
        shutil.copy(PROJECT / "golden" / "locks" / f"{target}.json", folder / "loop.lock")
    (world.folder / "artifacts").mkdir()
    (world.folder / "artifacts" / LOOP).symlink_to(world.folder / "out" / targets[0])
    world.said = world.ok("install", world.source().parent).err
    return entries


@pytest.mark.parametrize("target", ENTRIES)
def test_each_target_is_rebuilt_and_a_change_to_it_is_drift(empty, target):
    (entry,) = compiled(empty, target)
    empty.activate(HARMLESS)
    assert entry.read_bytes() == empty.source().read_bytes() != base(LOOP).encode()
    empty.ok("evolve", "rollback", LOOP, *WHY)
    assert (entry.read_text(), empty.loop()["drifted"]) == (base(LOOP), False)

    entry.write_text("another spec")
    assert empty.loop()["changedOutput"] == [ENTRIES[target]]
    assert "loopyd rebuild" in empty.ok("list").err
    assert ENTRIES[target] in empty.refused("audit", "verify")
    assert "drifted" in empty.refused("exec", LOOP, "--", "true")
    assert "loopyd rebuild" in empty.refused("evolve", "restore", LOOP, *WHY)
    empty.ok("rebuild", LOOP)
    assert entry.read_text() == base(LOOP)
    empty.ok("exec", LOOP, "--", "true")


@pytest.mark.parametrize("name", ["loop.mjs", "loop.lock", "runtime.bundle.mjs", "package.json"])
def test_output_is_guarded_from_the_install_on_and_through_a_second_install(empty, name):
    (entry,) = compiled(empty, "standalone")
    entry.with_name(name).write_text(json.dumps({"loop_id": LOOP}))
    assert name in empty.refused("exec", LOOP, "--", "true")
    empty.ok("uninstall", LOOP)
    empty.ok("install", entry.parent)
    assert name in empty.refused("exec", LOOP, "--", "true")


def test_the_compiler_is_asked_at_the_first_install_only(empty):
    (entry,) = compiled(empty, "standalone")
    empty.ok("install", entry.parent)
    empty.ok("uninstall", LOOP)
    empty.ok("install", entry.parent)
    empty.ok("exec", LOOP, "--", "true")
    assert (empty.folder / "bin" / "loopc.calls").read_text() == "--out\n"


def registered_by_loopy(world):
    """Its registry is all that is left of the state root."""
    (entry,) = compiled(world, "standalone")
    registry = (world.root / "registry.json").read_bytes()
    shutil.rmtree(world.root)
    world.root.mkdir()
    (world.root / "registry.json").write_bytes(registry)
    return entry


FIRST_SIGHTS = {
    "exec": lambda world: world.run("exec", LOOP, "--", "true"),
    "install": lambda world: world.ok("install", world.source().parent),
    "propose": lambda world: world.propose(HARMLESS),
}


@pytest.mark.parametrize("first", FIRST_SIGHTS)
@pytest.mark.parametrize("is_right", [True, False])
def test_the_compiler_checks_a_loop_that_loopy_registered(empty, first, is_right):
    entry = registered_by_loopy(empty)
    if is_right:
        for path in (entry, entry.with_name("loop.lock")):
            os.utime(path, (1, 1))  # The compiler's word outranks file times.
    else:
        entry.write_text("another spec")
    (calls := empty.folder / "bin" / "loopc.calls").unlink()
    FIRST_SIGHTS[first](empty)
    assert empty.loop()["drifted"] != is_right
    ran = empty.run("exec", LOOP, "--", "true")
    assert (ran.status == 0, "not known to be from this source" not in ran.err) == (is_right, is_right)
    assert calls.read_text() == "--out\n" * (1 if is_right else 2)


def test_a_compiler_that_failed_once_stops_the_loop_only_until_it_works(empty):
    registered_by_loopy(empty)
    (loopc := empty.folder / "bin" / "loopc").write_text("#!/bin/sh\nexit 1")
    assert "not known to be from this source" in empty.refused("exec", LOOP, "--", "true")
    loopc.chmod(0o644)  # One that is missing does not clear it.
    assert "not known to be from this source" in empty.refused("exec", LOOP, "--", "true")
    loopc.write_text(LOOPC)
    loopc.chmod(0o755)
    empty.ok("exec", LOOP, "--", "true")
    assert not empty.loop()["drifted"]
    empty.assert_consistent()


def test_a_hold_does_not_ask_the_compiler_and_leaves_the_check_to_exec(empty):
    registered_by_loopy(empty).write_text("another spec")
    (calls := empty.folder / "bin" / "loopc.calls").unlink()
    empty.ok("hold", LOOP, *WHY)
    empty.ok("release", LOOP)
    assert not calls.exists()
    assert "not known to be from this source" in empty.refused("exec", LOOP, "--", "true")


def as_released_left_it(world):
    """With a revision to roll back, and no hashes on record."""
    compiled(world, "standalone")
    active = world.activate(HARMLESS)
    with writing(world.home, identify(None, "cli")) as session:
        session.append(LOOP, NewEvent(Rebuilt(hash_of(world.source().read_bytes())), active))


def test_a_rollback_does_not_wait_for_a_check_which_it_makes_void(empty):
    as_released_left_it(empty)
    os.mkfifo(gate := empty.folder / "gate")
    (empty.folder / "bin" / "loopc").write_text(
        LOOPC.replace("\n", f'\n[ "$3" != --out ] || cat {gate}\n', 1)
    )
    firing = empty.start("exec", LOOP, "--", "true")
    with open(gate, "w"):  # The compiler waits until this is closed.
        empty.ok("evolve", "rollback", LOOP, *WHY)
    assert (finish(firing).status, empty.loop()["drifted"]) == (0, False)


def test_nor_is_it_refused_for_a_check_that_failed(empty):
    as_released_left_it(empty)
    run = empty.journal("default", "parked in a sleep", at=now())
    (empty.folder / "bin" / "loopc").write_text(REPRINTS_ONLY_IN_PLACE)
    empty.refused("exec", LOOP, "--", "true")
    empty.ok("evolve", "rollback", LOOP, *WHY)
    assert (run.exists(), empty.loop()["drifted"]) == (True, False)


def test_output_of_a_hand_edit_is_not_trusted_once_that_edit_is_undone(empty):
    entry = registered_by_loopy(empty)
    entry.write_bytes(empty.hand_edit(REWORDED))
    empty.ok("policy", "set", LOOP, "second-person", "on")
    empty.source().write_text(base(LOOP))
    assert "not known to be from this source" in empty.refused("exec", LOOP, "--", "true")


def test_what_runs_and_people_write_is_no_output_and_the_inputs_are_on_record(empty):
    (entry,) = compiled(empty, "standalone")
    script = "mkdir -p reports schedule; touch reports/a.md schedule/crontab.txt README.md loop.log"
    empty.ok("exec", LOOP, "--", "sh", "-c", f"{script}; printf {{}} > inputs.json")
    assert empty.run("exec", LOOP, "--", "sh", "-c", "exit 3").status == 3
    assert empty.sql("SELECT inputs_hash, exit_status FROM runs") == [(None, 0), (hash_of(b"{}"), 3)]
    assert (entry.with_name("loop.log").exists(), empty.loop()["drifted"]) == (True, False)


@pytest.mark.parametrize("command", ["rebuild", "approve", "rollback"])
def test_a_run_that_is_parked_on_edited_output_is_not_carried_on(empty, command):
    (entry,) = compiled(empty, "standalone")
    empty.activate(HARMLESS)
    words = {
        "rebuild": ("rebuild", LOOP),
        "approve": ("evolve", "approve", LOOP, empty.propose(("iterations: 30", "iterations: 20")), *WHY),
        "rollback": ("evolve", "rollback", LOOP, *WHY),
    }[command]
    run = empty.journal("default", "parked in a sleep", at=now())
    entry.write_text("edited once more, after that run was parked")
    assert "output that is not the approved one: `default`" in empty.refused(*words)
    assert "`default`" in empty.ok(*words, "--retire-runs").err
    assert (run.exists(), entry.read_bytes()) == (False, empty.source().read_bytes())
    empty.assert_consistent()


@pytest.mark.parametrize("breaks_it", [True, False])
def test_a_run_on_output_that_a_rollback_left_out_of_date_is_judged_by_the_two_specs(empty, breaks_it):
    compiled(empty, "standalone")
    empty.activate(REWORDED if breaks_it else HARMLESS, waive="instructions-changed" * breaks_it)
    empty.ok("policy", "set", LOOP, "rebuild", "test -f mended && cp loop.source.yaml loop.mjs", *WHY)
    assert empty.run("evolve", "rollback", LOOP, *WHY).status == 1
    run = empty.journal("default", "parked in a sleep", at=now())
    empty.source().with_name("mended").touch()
    if breaks_it:
        assert f"rebuild {LOOP} --retire-runs" in empty.refused("evolve", "rollback", LOOP, *WHY)
    empty.ok("rebuild", LOOP, "--retire-runs")
    assert (run.exists(), empty.loop()["outOfDate"]) == (not breaks_it, False)


def test_a_rollback_with_no_compiler_does_not_clear_a_run_on_edited_output(empty):
    (entry,) = compiled(empty, "standalone")
    empty.activate(HARMLESS)
    entry.write_text("edited")
    empty.journal("default", "parked in a sleep", at=now())
    empty.env["PATH"] = ""
    assert "not the approved one: `default`" in empty.refused("evolve", "rollback", LOOP, *WHY)


@pytest.mark.parametrize(("edited_file", "parked_by_exec"), [("loop.mjs", True), ("package.json", False)])
def test_a_run_that_is_parked_on_the_approved_program_goes_on(empty, edited_file, parked_by_exec):
    (entry,) = compiled(empty, "standalone")
    run = empty.journal("default", "parked in a sleep", at=now())
    if parked_by_exec:
        empty.ok("exec", LOOP, "--", "true")
    entry.with_name(edited_file).write_text("edited")
    (empty.folder / "bin" / "loopc").write_text(REPRINTS_ONLY_IN_PLACE)
    empty.ok("rebuild", LOOP, "--retire-runs")
    assert run.exists()


def test_a_lock_that_names_another_target_does_not_steer_the_rebuild(empty):
    (entry,) = compiled(empty, "standalone")
    shutil.copy(PROJECT / "golden" / "locks" / "n8n.json", entry.with_name("loop.lock"))
    empty.ok("rebuild", LOOP)
    assert entry.with_name("arguments").read_text() == "--target standalone\n"


@pytest.mark.parametrize("rebuild", [None, "cp loop.source.yaml loop.mjs"])
@pytest.mark.parametrize("lock", [{"target": "n8n", "loopspec_version": "0.1"}, {}])
def test_a_changed_lock_does_not_choose_the_target_that_a_draft_is_judged_for(empty, rebuild, lock):
    (entry,) = compiled(empty, "standalone")
    if rebuild:
        empty.ok("policy", "set", LOOP, "rebuild", rebuild, *WHY)
    entry.with_name("loop.lock").write_text(json.dumps({"loop_id": LOOP, **lock}))
    candidate = empty.propose(("pattern:", "target: { runtime: n8n }\npattern:"))
    assert "target-not-followed" in json.dumps(empty.show(candidate))


def test_output_that_an_activation_took_for_none_is_out_of_date(world):
    """As the first release left the three targets whose lock has no `factory_version`."""
    world.activate(HARMLESS)
    shutil.copy(PROJECT / "golden" / "locks" / "claude-code.json", world.source().with_name("loop.lock"))
    assert world.loop()["outOfDate"]
    assert "out of date" in world.refused("exec", LOOP, "--", "true")


def test_a_source_only_artifact_that_is_compiled_behind_our_back_has_drifted(world):
    shutil.copy(PROJECT / "golden" / "locks" / "standalone.json", world.source().with_name("loop.lock"))
    world.source().with_name("loop.mjs").write_text("another spec")
    assert "loop.mjs" in world.refused("exec", LOOP, "--", "true")


@pytest.mark.parametrize("sign", ["other caps", "older"])
def test_output_that_is_plainly_not_from_the_source_is_not_taken_on_trust(empty, sign):
    empty.env["PATH"] = ""  # No compiler to ask.
    folder = empty.artifact(spec=edited(base(LOOP), COSTLIER) if sign == "other caps" else None)
    shutil.copy(PROJECT / "golden" / "locks" / "standalone.json", folder / "loop.lock")
    if sign == "older":
        os.utime(folder / "loop.lock", (1, 1))
    assert "not known to be from this source" in empty.ok("install", folder).err
    assert "loopyd rebuild" in empty.refused("exec", LOOP, "--", "true")


class TestSiblings:
    def test_are_named_at_install_and_change_together(self, empty):
        entries = compiled(empty, "claude-native", "standalone", "n8n")
        assert all(f"out/{target}`" in empty.said for target in ("standalone", "n8n"))
        empty.activate(HARMLESS)
        assert {entry.read_bytes() for entry in entries} == {empty.source().read_bytes()}
        empty.ok("evolve", "rollback", LOOP, *WHY)
        assert ({entry.read_text() for entry in entries}, empty.ok("list").err) == ({base(LOOP)}, "")

    @pytest.mark.parametrize("target", ["claude-native", "claude-code", "babysitter"])
    def test_the_standalone_one_that_runs_for_another_is_its_output(self, empty, target):
        _, standalone = compiled(empty, target, "standalone")
        standalone.write_text("another spec")
        assert empty.loop()["changedOutput"] == ["../standalone/loop.mjs"]
        standalone.with_name("loop.source.yaml").write_text("another spec")
        empty.ok("rebuild", LOOP)
        assert standalone.read_text() == base(LOOP)
        assert [path.read_text() for path in standalone.parent.glob("*.replaced-*")] == ["another spec"]

    @pytest.mark.parametrize(
        ("target", "own", "used"),
        [
            ("claude-native", "[]", "{}"),
            ("claude-code", None, "{}"),
            ("babysitter", None, "{}"),
            ("babysitter", "[]", "[]"),
        ],
    )
    def test_the_inputs_on_record_are_those_of_the_one_that_runs(self, empty, target, own, used):
        _, standalone = compiled(empty, target, "standalone")
        standalone.with_name("inputs.json").write_text("{}")
        if own:
            empty.source().with_name("inputs.json").write_text(own)
        empty.ok("exec", LOOP, "--", "true")
        assert empty.sql("SELECT inputs_hash FROM runs") == [(hash_of(used.encode()),)]

    def test_no_rebuild_of_them_is_promised_under_the_owners_policy(self, empty):
        compiled(empty, "standalone", "n8n")
        assert "`loopc` will rebuild it" in empty.said
        empty.ok("policy", "set", LOOP, "rebuild", "none", *WHY)
        empty.ok("uninstall", LOOP)
        said = empty.ok("install", empty.source().parent).err
        assert "out/n8n`" in said
        assert "will rebuild" not in said

    def test_a_command_that_leaves_the_one_that_runs_behind_has_failed(self, empty):
        compiled(empty, "claude-native", "standalone")
        empty.ok("policy", "set", LOOP, "rebuild", "true", *WHY)
        assert "is what runs" in empty.refused("evolve", "approve", LOOP, empty.propose(HARMLESS), *WHY)

    def test_one_with_a_spec_of_its_own_is_left_alone_and_named_each_time(self, empty):
        _, other = compiled(empty, "standalone", "n8n")
        theirs = other.with_name("loop.source.yaml")
        theirs.write_bytes(edit := empty.draft(COSTLIER).read_bytes())
        approved = empty.ok("evolve", "approve", LOOP, empty.propose(HARMLESS), *WHY)
        for said in (approved.err, empty.ok("list").err):
            assert f"`{other.parent}` holds" in said
        assert (theirs.read_bytes(), empty.loop()["staleSiblings"]) == (edit, [str(other.parent)])

    def test_are_named_when_the_owners_command_does_the_rebuilding(self, empty):
        _, other = compiled(empty, "standalone", "n8n")
        empty.ok("policy", "set", LOOP, "rebuild", "cp loop.source.yaml loop.mjs", *WHY)
        assert str(other.parent) in empty.ok("evolve", "approve", LOOP, empty.propose(HARMLESS), *WHY).err

    def test_another_loop_in_the_next_folder_is_none(self, empty):
        _, other = compiled(empty, "standalone", "n8n")
        other.with_name("loop.lock").write_text(json.dumps({"loop_id": "other"}))
        empty.activate(HARMLESS)
        assert (other.read_text(), empty.ok("list").err) == (base(LOOP), "")


def test_a_target_that_the_artifact_does_not_follow_is_said_at_activation(empty):
    compiled(empty, "standalone")
    candidate = empty.propose(("pattern:", "target: { runtime: n8n }\npattern:"))
    waivers = ",".join(empty.show(candidate)["requiredWaivers"])
    assert waivers
    assert "n8n" in empty.ok("evolve", "approve", LOOP, candidate, *WHY, "--waive", waivers).err
