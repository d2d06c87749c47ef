import json

import pytest

from evolve.comparator.gates.catalogue import GATES
from evolve.comparator.runs import Runs, Unfinished
from evolve.spec.reading.builder import read_value
from tests.comparator.reviews import gate_ids, review
from tests.corpus import PROJECT

AROUND_AN_EXAMPLE = {
    "loopspec": "0.1",
    "id": "ship-watch",
    "pattern": "react",
    "state": {"vars": {"errors": {"type": "int", "init": 1}}},
    "body": [{"id": "check", "kind": "shell", "cmd": "./check.sh", "save": {"errors": "$.errors"}}],
    "terminate": {"signal": "oracle", "until": "state.errors == 0 || iteration > 2"},
}
each_gate = pytest.mark.parametrize("gate", GATES, ids=lambda gate: gate.id)


def whole(example):
    return json.dumps(AROUND_AN_EXAMPLE | read_value(example.encode()))


def section(gate):
    kind = "Fatal" if gate.severity == "fatal" else "Needs a waiver"
    example = f"# before\n{gate.before}\n\n# after\n{gate.after}"
    return f"### `{gate.id}`\n\n{kind}: {gate.summary}.\n\n{gate.explanation}\n\n```yaml\n{example}\n```\n"


def row(gate):
    return f"| [`{gate.id}`](#{gate.id}) | {gate.severity} | {gate.summary} |\n"


@each_gate
def test_its_example_trips_it(gate):
    evidence = review(whole(gate.before), whole(gate.after), Runs(unfinished=Unfinished(resumable=1)))

    assert gate.id in gate_ids(evidence)


@each_gate
def test_it_has_goldens(gate):
    assert (PROJECT / "golden" / "gates" / f"{gate.id}.yml").exists()


def test_each_id_appears_once_and_the_fatal_come_first():
    assert len({gate.id for gate in GATES}) == len(GATES)
    assert list(GATES) == sorted(GATES, key=lambda gate: gate.severity != "fatal")


def test_the_manual_agrees_with_the_declarations():
    page = (PROJECT / "docs" / "gates.md").read_text(encoding="utf-8")
    listed = page[page.index("| [`") : page.index("\n## How conditions")]

    assert listed == "".join(map(row, GATES))
    assert page[page.index("### `") :] == "\n".join(map(section, GATES))
