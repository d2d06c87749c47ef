import re
import shutil

import pytest

from evolve.host.artifact import TARGETS
from tests.corpus import edited
from tests.loopy.toolchain import PARKING, V2, WHY
from tests.recorded import TALLY


def contents(folder):
    """The bundled runtime is left out, since its comments depend on the folder that the compiler ran in."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "runtime.bundle.mjs")
    return {path.relative_to(folder): path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("compiled", "installed"), [*((each, each) for each in TARGETS), ("all", "claude-native")]
)
def test_output_is_what_the_compiler_gives_for_the_active_revision(loopy, empty, compiled, installed):
    second = edited(TALLY, *V2)
    folder = loopy.compile(TALLY, compiled)
    first_output, second_output = contents(folder), contents(loopy.compile(second, compiled, out="expected"))
    empty.ok("install", folder / installed)

    _, approve = loopy.approval(second)
    assert contents(folder) == first_output != second_output
    empty.ok(*approve)
    assert contents(folder) == second_output
    empty.ok("evolve", "rollback", "tally", *WHY)
    assert contents(folder) == first_output
    assert not any(empty.loop("tally")[trouble] for trouble in ("drifted", "outOfDate"))
    empty.ok("audit", "verify")


@pytest.mark.parametrize("target", TARGETS)
def test_a_rebuild_that_writes_nothing_has_failed(loopy, empty, target):
    empty.ok("install", loopy.compile(TALLY, target) / target)
    empty.ok("policy", "set", "tally", "rebuild", "true", *WHY)
    assert "did not rewrite" in empty.refused(*loopy.approval(edited(TALLY, *V2))[1])
    assert not empty.loop("tally")["outOfDate"]


@pytest.mark.parametrize("target", TARGETS)
def test_output_of_another_spec_is_drift_at_install_whatever_its_file_times(loopy, empty, target):
    folder = loopy.compile(TALLY, target) / target
    (folder / "loop.source.yaml").write_text(edited(TALLY, *V2))
    for path in folder.rglob("*"):
        path.touch()
    assert "not known to be from this source" in empty.ok("install", folder).err


@pytest.mark.parametrize(("target", "installed"), [("standalone", "standalone"), ("all", "claude-native")])
@pytest.mark.parametrize("file", ["loop.mjs", "runtime.bundle.mjs"])
def test_an_edit_of_what_runs_is_drift_at_install(loopy, empty, target, installed, file):
    folder = loopy.compile(TALLY, target)
    with (folder / "standalone" / file).open("a") as program:
        program.write("console.log(1)")
    assert "not known to be from this source" in empty.ok("install", folder / installed).err


@pytest.mark.parametrize("program", [None, "console.log(1)"])
def test_the_program_of_a_loop_that_loopy_registered_is_checked_before_it_runs(loopy, empty, program):
    loopy.operator("install", artifact := loopy.compile(TALLY) / "standalone")
    if program:
        (artifact / "loop.mjs").write_text(program)
    assert loopy.step().status == (1 if program else 0)


def test_a_rebuild_may_write_only_what_differs_and_keeps_a_siblings_template(loopy, empty):
    folder = loopy.compile(TALLY, "all")
    empty.ok("install", folder / "n8n")
    (folder / "standalone" / "schedule" / "crontab.txt").write_text("mine")
    empty.ok("rebuild", "tally")
    assert [path.read_text() for path in folder.glob("standalone/schedule/*.replaced-*")] == ["mine"]
    empty.ok("policy", "set", "tally", "rebuild", "true", *WHY)
    empty.ok(*loopy.approval(f"# A comment changes no program.\n{TALLY}")[1])


@pytest.mark.parametrize("filled_in", [[], ["mine"]])
def test_schedule_changes_leave_a_copy_only_of_a_template_that_was_filled_in(loopy, empty, filled_in):
    schedule = loopy.install(TALLY) / "schedule"
    for text in filled_in:
        (schedule / "tally.service").write_text(text)
    for edit in (('cron, cron: "*/5 * * * *"', "manual"), ("*/5", "*/10")):
        empty.ok(*loopy.approval(edited(TALLY, edit))[1])
    assert "*/10" in (schedule / "crontab.txt").read_text()
    empty.ok("evolve", "rollback", "tally", "--to", "original", *WHY)
    assert [path.read_text() for path in schedule.glob("*.replaced-*")] == filled_in


def test_an_answer_that_other_output_got_passes_no_approved_breakpoint(loopy, empty):
    ship = '  - { id: ship, kind: shell, cmd: "touch shipped" }\nterminate:'
    ask = '  - { id: ask, kind: breakpoint, ask: "Ship?" }\n  - { id: rest'
    approved = edited(PARKING, ("  - { id: rest", ask), ("terminate:", ship))
    other = edited(approved, ('"Ship?"', '"Go on?", auto_approve_in: [nonInteractive]'))
    artifact = loopy.install(approved)
    shutil.copy(loopy.compile(other, out="other") / "standalone" / "loop.mjs", artifact)
    assert "waiting" in loopy.run("node", "loop.mjs", "step", cwd=artifact)
    assert "not the approved one" in empty.refused("rebuild", "tally")
    empty.ok("rebuild", "tally", "--retire-runs")
    assert "Ship?" in loopy.step().out
    assert not (artifact / "shipped").exists()


def test_an_artifact_that_lost_its_files_gets_its_bundled_runtime_back(loopy, empty):
    empty.ok("install", folder := loopy.compile(TALLY) / "standalone")
    for name in ("loop.source.yaml", "loop.lock", "loop.mjs", "runtime.bundle.mjs"):
        (folder / name).unlink()
    empty.ok("evolve", "restore", "tally", *WHY)
    assert (folder / "runtime.bundle.mjs").stat().st_size > 0


@pytest.mark.parametrize("pause", ["45m", "90m", "2d"])
def test_our_trigger_has_the_cadence_of_loopys(loopy, empty, pause):
    artifact = loopy.install(edited(PARKING, ("1100ms", pause), ('cron, cron: "*/5 * * * *"', "watch")))
    (cadence,) = re.findall(r"(?m)^([^#].*) cd ", (artifact / "schedule" / "crontab.txt").read_text())
    assert empty.ok("trigger", "tally", "--json").json["cron"] == cadence
