import json

import pytest

from evolve.comparator.gates.catalogue import GATES
from tests.corpus import base, edited
from tests.service.test_settings import NEVER_REPAIRS, REPAIRS
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP


@pytest.fixture
def check(empty):
    def run(edit, *flags):
        (empty.folder / "base.yaml").write_text(base(LOOP))
        (empty.folder / "a,b:c.yaml").write_text(edited(base(LOOP), edit))
        return empty.run("check", empty.folder / "base.yaml", *flags, empty.folder / "a,b:c.yaml")

    yield run
    assert not empty.root.exists()


@pytest.mark.parametrize(
    ("edit", "waive", "status"),
    [
        (HARMLESS, "", 0),
        (COSTLIER, "", 1),
        (COSTLIER, "budget-tokens", 1),
        (COSTLIER, "budget-tokens,budget-wallclock", 0),
        (BROKEN, "candidate-invalid", 1),
        (COSTLIER, "budget", 2),
    ],
)
def test_the_exit_status_says_whether_a_gate_is_left(check, edit, waive, status):
    assert check(edit, "--waive", waive).status == status


def test_it_exits_2_when_it_cannot_run(empty):
    for words in (
        ("missing.yaml",),
        (empty.folder,),
        ("-", "-"),
        (),
        ("/dev/null",) * 3,
        ("/dev/null", "--staged"),
        ("/dev/zero",),
        ("/dev/null", "--fixtures", "none"),
    ):
        assert empty.run("check", *words).status == 2


def test_one_file_is_validated_verified_and_scored(empty):
    result = empty.process("check", "-", "--json", stdin=base("bare-minimum"))
    assert (result.status, result.json["candidateScore"], result.json["gates"]) == (0, 77, [])
    never_wakes = edited(base(LOOP), ("state.status == 'pending'", "true"), ("for: 5m", "until: 'false'"))
    assert empty.process("check", "-", "--json", stdin=never_wakes).json["remaining"] == ["verification"]


def test_json_has_the_gates_of_a_candidate_record(world):
    checked = world.run("check", world.source(), world.draft(COSTLIER), "--json").json
    assert checked["gates"] == world.show(world.propose(COSTLIER))["gates"]


def test_fixtures_come_from_a_folder(check, empty):
    (folder := empty.folder / "fixtures").mkdir()
    (folder / "repairs.json").write_text(json.dumps(REPAIRS))
    assert check(HARMLESS, "--fixtures", folder).status == 0
    assert check(NEVER_REPAIRS, "--fixtures", folder, "--json").json["fatalGates"] == ["fixtures"]


def test_annotations_are_at_lines_and_a_spec_cannot_add_its_own(check):
    lines = check(("./deploy.sh --canary", '"100%\\n::error::forged"'), "--format", "github").out.splitlines()
    assert "/a%2Cb%3Ac.yaml,line=37," in lines[0]
    assert all(line.startswith("::error file=") for line in lines)
    assert "100%25" in lines[0]


def test_markdown_keeps_a_specs_text_inside_code_spans(check):
    report = check(("./deploy.sh --canary", '"`` <img src=x> @team\\n# heading"'), "--format", "markdown").out
    assert "#### needs waiver: `effect-expansion`" in report
    assert all(line.startswith("- ``` ") for line in report.splitlines() if "<img" in line)


def test_markdown_says_why_a_change_is_safe(check):
    report = check(HARMLESS, "--format", "markdown").out
    assert "- `caps.max_iterations: 40 → 30` — `tighter: a lower limit`" in report


def test_gates_explains_each_gate(empty):
    assert [line.split("\t")[0] for line in empty.ok("gates").out.splitlines()] == [each.id for each in GATES]
    assert "--base" in empty.ok("gates", "loop-deleted").out
    shown = empty.ok("gates", "tool-expansion").out
    assert all(part in shown for part in ("waiver-required", "Before", "After", "Bash"))
    assert "no gate is called" in empty.refused("gates", "tool")
