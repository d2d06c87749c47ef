"""Loopy's recorded answers."""

import json

import pytest

from evolve.analysis.fixtures import FixtureWorld
from evolve.analysis.journal import trace
from evolve.analysis.running.program import Program
from evolve.spec.values import same_json
from tests.analysis.loops import facts_of, spec_of
from tests.corpus import base, edited, rows

VALID_SPECS = [row for row in rows("specs") if not row["errors"]]


@pytest.mark.parametrize("row", rows("runs"), ids=lambda row: row["name"])
def test_a_run_ends_as_recorded(row):
    program, world = Program(spec_of(row["yaml"])), FixtureWorld(row["effect_results"])

    run = program.finish(program.start(world), program.body)

    ending = {
        "status": run.status,
        "cap": run.cap,
        "iteration": run.iteration,
        "agent_calls": world.agent_calls,
        "state": run.stored_state(),
    }
    assert ending == row["expect"]
    assert same_json(ending, row["expect"])


@pytest.mark.parametrize("row", VALID_SPECS, ids=lambda row: row["name"])
def test_a_spec_has_its_recorded_facts(row):
    facts = facts_of(row["yaml"])

    found = {
        "maxIterations": facts.spec.caps.max_iterations,
        "grounding": facts.grounding,
        "capabilities": sorted(facts.capabilities),
        "bounded": facts.baseline.bounded,
        "deterministic": facts.baseline.deterministic,
        "resumeStable": facts.baseline.resume_stable,
        "score": facts.score.total,
    }
    assert found == {key: row[key] for key in found}


def recorded_events(name):
    files = next(row["files"] for row in rows("journals") if row["name"] == name)
    return tuple((each["type"], each["data"]) for each in map(json.loads, files["events.jsonl"].splitlines()))


@pytest.mark.parametrize(
    ("journal", "source", "results"),
    [
        ("completed", base("ship-watch"), [{"state": "red", "errors": 9}, {"state": "green", "errors": 0}]),
        ("failed at a cap", base("ship-watch"), [{"state": "red", "errors": 9}]),
        ("stopped at a cap", base("lint-sweep"), [{"count": 1}]),
        (
            "paused at a cap",
            edited(base("bare-minimum"), ("body:", "caps: {max_iterations: 2}\nbody:")),
            [{}],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_trace_has_the_recorded_events(journal, source, results):
    assert trace(spec_of(source), results).events == recorded_events(journal)


def test_a_trace_cut_short_is_a_run_between_iterations():
    traced = trace(spec_of(base("ship-watch")), [{"state": "pending", "errors": 3}], iterations=1, now=1)

    assert (traced.status, traced.iteration) == ("waiting", 1)
    assert traced.events[3] == recorded_events("parked in a sleep")[3]
    assert [kind for kind, _ in traced.events[4:]] == ["iteration_snapshot"]
