import json
from pathlib import Path

import pytest

from tests.corpus import rows
from tests.world import hash_of

LOOP = "bare-minimum"
WHY = ("--reason", "reviewed")
FIRST, ACTIVE, UNDONE = (
    "candidate-1798869149387-0c12232b89",
    "candidate-1798869149428-59a30c2e8a",
    "candidate-1798869149463-b1c15e3fda",
)
REJECTED, PENDING, BROKEN = (
    "candidate-1798869149507-dec4749c72",
    "candidate-1798869149688-189d1bdd0c",
    "candidate-1798869149720-32ee4d3efe",
)
STATUSES = {
    FIRST: "superseded",
    ACTIVE: "active",
    UNDONE: "rolled-back",
    REJECTED: "rejected",
    PENDING: "candidate",
    BROKEN: "candidate",
}


@pytest.fixture
def loopy(empty):
    """A state root as Loopy's own operator leaves it."""
    for row in rows("loopy-home"):
        path = empty.folder / row["path"].replace("home/", "state/").replace(
            "artifact/", f"artifacts/{LOOP}/"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(row["text"].replace("{ROOT}/artifact", str(empty.source(LOOP).parent)))
    return empty


def test_a_loop_with_such_history_refuses_changes_until_it_is_imported(loopy):
    assert "audit import" in loopy.ok("list").err
    for words in (
        ("propose", LOOP, loopy.source(LOOP)),
        ("rollback", LOOP, *WHY),
        ("approve", LOOP, PENDING, *WHY),
    ):
        assert "audit import" in loopy.refused("evolve", *words)
    loopy.ok("audit", "import")
    loopy.ok("evolve", "approve", LOOP, PENDING, *WHY)
    loopy.assert_consistent(LOOP)


def test_history_comes_in_marked_repeatably_with_its_files_untouched(loopy):
    before = loopy.files()
    assert loopy.ok("audit", "import").out == f"imported 6 candidates of '{LOOP}'\n"
    assert loopy.statuses(LOOP) == STATUSES
    assert loopy.sql("SELECT DISTINCT surface FROM events") == [("import",)]
    assert loopy.sql("SELECT approved_by, rolled_back_by, rollback_reason FROM rollbacks") == [
        ("alice", "bob", "too tight")
    ]
    assert loopy.sql("SELECT gate, old_value, new_value FROM waivers") == [("max-iterations", 10, 20)]
    assert loopy.show(UNDONE, LOOP)["decision"]["at"] == 1798869149507
    head = loopy.ok("audit", "head").out
    assert loopy.ok("audit", "import").out == "imported nothing new\n"
    assert loopy.ok("audit", "head").out == head
    assert {name: Path(name).read_bytes() for name in before} == before
    loopy.assert_consistent(LOOP)


@pytest.mark.parametrize("log_lines", [12, 7, 3, 0])
def test_rollback_goes_all_the_way_back_even_where_the_log_was_cut(loopy, log_lines):
    log = loopy.root / "operator-events.jsonl"
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:log_lines]) + '{"torn')
    assert "cannot be read" in loopy.ok("audit", "import").err
    assert loopy.statuses(LOOP) == STATUSES
    for undone in (ACTIVE, FIRST):
        loopy.ok("evolve", "rollback", LOOP, *WHY)
        assert loopy.source(LOOP).read_bytes() == loopy.stored(undone, "base.yaml", LOOP).read_bytes()
    loopy.assert_consistent(LOOP)


@pytest.mark.parametrize("logged", [True, False])
def test_an_activation_carries_the_waivers_that_were_given_and_no_gate_that_only_we_raise(loopy, logged):
    record = json.loads(loopy.stored(UNDONE, "record.json", LOOP).read_text())
    if not logged:
        (loopy.root / "operator-events.jsonl").unlink()
        record["decision"]["waivers"] = ["score-regression"]
    path = loopy.stored(UNDONE, "candidate.yaml", LOOP)
    path.write_text(path.read_text().replace("make test", "make test || true"))
    record["candidateSpecHash"] = hash_of(path.read_bytes())
    loopy.stored(UNDONE, "record.json", LOOP).write_text(json.dumps(record))
    loopy.ok("audit", "import")
    assert "effect-expansion" in loopy.show(UNDONE, LOOP)["requiredWaivers"]
    given = [gate for (gate,) in loopy.sql("SELECT gate FROM waivers WHERE candidate = ?", UNDONE)]
    assert given == record["decision"]["waivers"]


def test_a_pending_candidate_must_pass_our_gates_whatever_loopy_said(loopy):
    path, record = loopy.stored(PENDING, "candidate.yaml", LOOP), loopy.stored(PENDING, "record.json", LOOP)
    path.write_text(path.read_text().replace("make test", "make test || true"))
    record.write_text(
        json.dumps(json.loads(record.read_text()) | {"candidateSpecHash": hash_of(path.read_bytes())})
    )
    loopy.ok("audit", "import")
    assert "effect-expansion" in loopy.refused("evolve", "approve", LOOP, PENDING, *WHY)
    assert "cannot be waived" in loopy.refused("evolve", "approve", LOOP, BROKEN, *WHY)


def test_a_pending_candidate_is_judged_for_the_scheduler_that_starts_the_loop(loopy):
    loopy.schedule_by_loopy(LOOP)
    loopy.ok("audit", "import")
    assert not loopy.ok("evolve", "show", LOOP, PENDING, "--json").json.get("outdated")


def test_a_candidate_edited_before_the_import_is_never_installed(loopy):
    loopy.stored(PENDING, "candidate.yaml", LOOP).write_bytes(loopy.source(LOOP).read_bytes())
    loopy.ok("audit", "import")
    loopy.refused("evolve", "approve", LOOP, PENDING, *WHY)
    loopy.ok("audit", "verify")


def test_an_activation_that_loopy_makes_later_stays_drift(loopy):
    loopy.ok("audit", "import")
    record = loopy.stored(PENDING, "record.json", LOOP)
    record.write_text(json.dumps(json.loads(record.read_text()) | {"status": "active"}))
    loopy.source(LOOP).write_bytes(loopy.stored(PENDING, "candidate.yaml", LOOP).read_bytes())
    loopy.ok("audit", "import")
    assert (loopy.statuses(LOOP), loopy.loop(LOOP)["drifted"]) == (STATUSES, True)


def test_a_newer_record_is_refused_by_name_and_nothing_of_that_loop_comes_in(loopy):
    loopy.stored(PENDING, "record.json", LOOP).write_text('{"schemaVersion": 2}')
    result = loopy.run("audit", "import")
    assert (result.status, "schemaVersion 2" in result.err, loopy.loop(LOOP)["needsImport"]) == (
        1,
        True,
        True,
    )


def test_redacting_an_imported_candidate_removes_loopys_record_of_its_text_too(loopy):
    loopy.ok("audit", "import")
    loopy.ok("audit", "redact", LOOP, REJECTED, *WHY)
    assert not loopy.stored(REJECTED, "", LOOP).exists()
    loopy.ok("audit", "import")
    loopy.ok("audit", "verify")


def test_redacting_an_imported_original_removes_the_records_that_quote_it(loopy):
    original = loopy.stored(FIRST, "base.yaml", LOOP).read_bytes()
    loopy.ok("audit", "import")
    loopy.ok("audit", "redact", LOOP, "original", *WHY)
    assert [path.name for path in loopy.stored(FIRST, "", LOOP).iterdir()] == ["candidate.yaml"]
    assert original not in loopy.files(loopy.root).values()
    assert loopy.ok("audit", "import").out == "imported nothing new\n"
    loopy.ok("evolve", "rollback", LOOP, *WHY)
    loopy.assert_consistent(LOOP)
