import json
import os
import pwd
import stat

import pytest

from tests.corpus import base
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST, dead_pid, hash_of

APPROVE, REJECT, ROLLBACK = (
    ("evolve", "approve", LOOP),
    ("evolve", "reject", LOOP),
    ("evolve", "rollback", LOOP),
)
WHY = ("--reason", "reviewed")


def test_each_decision_prints_its_one_line(world):
    good, bad = world.propose(HARMLESS), world.propose(TIGHTER)
    assert world.process(*REJECT, bad, *WHY) == (0, f"rejected 'ship-watch' revision {bad}\n", "")
    assert world.process(*APPROVE, good, *WHY) == (0, f"activated 'ship-watch' revision {good}\n", "")
    assert world.process(*ROLLBACK, *WHY) == (0, f"rolled back 'ship-watch' revision {good}\n", "")


def test_activation_replaces_the_source_the_registry_hash_and_the_pointer(world):
    first = world.activate(HARMLESS)
    draft, second = world.draft(TIGHTER), world.activate(TIGHTER)
    assert world.source().read_bytes() == draft.read_bytes()
    assert world.read(f"revisions/{LOOP}/active.json") | {"updatedAt": 0} == {
        "schemaVersion": 1,
        "candidateId": second,
        "specHash": hash_of(draft.read_bytes()),
        "previousCandidateId": first,
        "updatedAt": 0,
    }
    assert world.statuses() == {first: "superseded", second: "active"}
    world.assert_consistent()


def test_the_audit_log_holds_the_approver_reason_waivers_hashes_and_scores(world):
    old = hash_of(world.source().read_bytes())
    world.activate(("trace: journal", "trace: none"), waive="score-regression")
    ((actor, os_user, data),) = world.sql("SELECT actor, os_user, data FROM events WHERE type = 'approved'")
    data = json.loads(data)
    assert (actor, os_user) == ("alice", pwd.getpwuid(os.getuid()).pw_name)
    assert (data["reason"], data["waivers"]) == ("fine", ["score-regression"])
    assert (data["found_source"], data["revision"]["spec_hash"]) == (
        old,
        hash_of(world.source().read_bytes()),
    )
    assert (data["base_score"], data["score"]) == (100, 90)


def test_the_actor_defaults_to_the_os_user(world):
    candidate = world.propose(HARMLESS)
    world.ok(*APPROVE, candidate, *WHY)
    assert world.show(candidate)["decision"]["actor"] == pwd.getpwuid(os.getuid()).pw_name


@pytest.mark.parametrize(
    ("waive", "code"),
    [
        ("", "waiver-required"),
        ("budget-tokens", "waiver-required"),
        ("budget-tokens,budget-wall", "unknown-waiver"),
        ("budget-tokens,budget-wallclock,budget-usd", "unknown-waiver"),
        ("BUDGET-TOKENS,budget-wallclock", "unknown-waiver"),
        ("*", "unknown-waiver"),
    ],
)
def test_waivers_must_be_exact_and_the_refusal_is_recorded(world, waive, code):
    candidate, before = world.propose(COSTLIER), world.source().read_bytes()
    assert "budget-wallclock" in world.refused(*APPROVE, candidate, *WHY, "--waive", waive, "--actor", "eve")
    assert world.source().read_bytes() == before
    assert world.sql("SELECT actor, candidate, action, code FROM refusals") == [
        ("eve", candidate, "approve", code)
    ]


def test_waive_takes_commas_and_may_repeat(world):
    candidate = world.propose(COSTLIER)
    world.ok(
        *APPROVE, candidate, *WHY, "--waive", "budget-wallclock, budget-wallclock", "--waive", "budget-tokens"
    )
    assert world.show(candidate)["decision"]["waivers"] == ["budget-tokens", "budget-wallclock"]


def test_a_fatal_gate_cannot_be_waived(world):
    assert "cannot be waived" in world.refused(
        *APPROVE, world.propose(BROKEN), *WHY, "--waive", "candidate-invalid"
    )


@pytest.mark.parametrize("reason", ["", "  ", "\t\n", "\u200b"])
def test_a_blank_reason_is_refused(world, reason):
    world.activate(HARMLESS)
    candidate = world.propose(TIGHTER)
    for words in ((*APPROVE, candidate), (*REJECT, candidate), ROLLBACK):
        assert "reason is blank" in world.refused(*words, "--reason", reason)
    assert world.statuses()[candidate] == "candidate"


def test_a_decision_is_final(world):
    rejected, rolled_back = world.propose(TIGHTER), world.activate(HARMLESS)
    assert "already active" in world.refused(*REJECT, rolled_back, *WHY)
    world.ok(*REJECT, rejected, *WHY)
    world.ok(*ROLLBACK, *WHY)
    assert "already rejected" in world.refused(*APPROVE, rejected, *WHY)
    assert "already rolled-back" in world.refused(*APPROVE, rolled_back, *WHY)


def test_rollback_goes_back_byte_for_byte_any_number_of_steps_and_leaves_journals_alone(world):
    journal = world.files(world.journal("old", "completed"))
    sources, ids = [], []
    for edit in (HARMLESS, TIGHTER, TIGHTEST):
        sources.append(world.source().read_bytes())
        ids.append(world.activate(edit))
    while sources:
        world.ok(*ROLLBACK, *WHY)
        assert world.source().read_bytes() == sources.pop()
        assert world.statuses()[ids.pop()] == "rolled-back"
        world.assert_consistent()
    assert "no active revision" in world.refused(*ROLLBACK, *WHY)
    assert world.files(world.source().parent / ".loopy") == journal


def test_rollback_to_goes_back_as_one_decision(world):
    original, first = world.source().read_bytes(), world.activate(HARMLESS)
    wanted = world.source().read_bytes()
    second, third, pending = world.activate(TIGHTER), world.activate(TIGHTEST), world.propose(COSTLIER)
    for wrong in (third, pending):
        assert "not a revision that the active one replaced" in world.refused(*ROLLBACK, *WHY, "--to", wrong)
    world.ok(*ROLLBACK, *WHY, "--to", first)
    assert world.source().read_bytes() == wanted
    assert world.statuses() == {
        first: "active",
        second: "rolled-back",
        third: "rolled-back",
        pending: "candidate",
    }
    assert world.types().count("rolled-back") == 1
    world.activate(TIGHTER)
    world.ok(*ROLLBACK, *WHY, "--to", "original")
    assert world.source().read_bytes() == original
    world.assert_consistent()


def test_a_dry_run_makes_every_check_and_writes_nothing(world):
    active, candidate = world.activate(HARMLESS), world.propose(COSTLIER)
    before = world.files()
    assert "needs a waiver" in world.refused(*APPROVE, candidate, *WHY, "--dry-run")
    approval = world.ok(*APPROVE, candidate, *WHY, "--dry-run", "--waive", "budget-tokens,budget-wallclock")
    assert approval.out == f"would activate 'ship-watch' revision {candidate}\n"
    rollback = world.ok(*ROLLBACK, *WHY, "--dry-run")
    assert (rollback.out, "original" in rollback.err) == (
        f"would roll back 'ship-watch' revision {active}\n",
        True,
    )
    assert world.files() == before


def test_order_and_rollback_survive_a_clock_that_steps_back(world, monkeypatch):
    first = world.activate(HARMLESS)
    wanted = world.source().read_bytes()
    monkeypatch.setattr("time.time_ns", lambda: 1_000_000_000_000_000_000)
    second = world.activate(TIGHTER)
    assert [each["id"] for each in world.ok("evolve", "list", LOOP, "--json").json] == [second, first]
    world.ok(*ROLLBACK, *WHY)
    assert world.source().read_bytes() == wanted
    world.assert_consistent()


def test_mode_owner_byte_order_mark_line_ends_and_a_symlink_are_all_kept(empty):
    original = b"\xef\xbb\xbf" + base(LOOP).replace("\n", "\r\n").encode()
    artifact, real = empty.artifact(spec=original), empty.folder / "checkout.yaml"
    empty.source().rename(real)
    empty.source().symlink_to("../../checkout.yaml")
    owner = (1234, 4321) if os.getuid() == 0 else (os.getuid(), real.stat().st_gid)
    os.chown(real, *owner)
    real.chmod(0o640)
    empty.ok("install", artifact)

    def as_it_stands():
        status = real.stat()
        return (
            empty.source().is_symlink(),
            stat.S_IMODE(status.st_mode),
            (status.st_uid, status.st_gid),
            real.read_bytes(),
        )

    empty.activate(HARMLESS)
    assert as_it_stands() == (True, 0o640, owner, original.replace(b"iterations: 40", b"iterations: 30"))
    empty.ok(*ROLLBACK, *WHY)
    assert as_it_stands() == (True, 0o640, owner, original)


def test_unknown_fields_in_loopys_files_are_kept(world):
    registry = world.read("registry.json") | {"note": "theirs"}
    registry["loops"][0]["team"] = {"name": "ops"}
    (world.root / "registry.json").write_text(json.dumps(registry))
    world.activate(HARMLESS)
    registry["loops"][0]["specHash"] = hash_of(world.source().read_bytes())
    assert world.read("registry.json") == registry


def test_second_person_refuses_the_proposer_however_spelt_and_is_off_by_default(world):
    world.ok(*APPROVE, world.propose(TIGHTER, actor="Pat"), *WHY, "--actor", "Pat")
    world.ok("policy", "set", LOOP, "second-person", "on")
    assert world.ok("policy", "show", LOOP, "--json").json["secondPerson"] is True
    candidate = world.propose(HARMLESS, actor="Pat")
    assert "second-person" in world.refused(*APPROVE, candidate, *WHY, "--actor", " pAT ")
    world.ok(*APPROVE, candidate, *WHY, "--actor", "alice")


class TestWhileTheLoopRuns:
    @pytest.fixture
    def attempts(self, world):
        world.activate(HARMLESS)
        return [(*APPROVE, world.propose(TIGHTER), *WHY), (*ROLLBACK, *WHY)]

    def test_a_live_claim_refuses_both_and_names_the_run_and_pid(self, world, attempts):
        world.claim(os.getpid())
        for words in attempts:
            assert f"run `nightly-7` has an active scheduler claim (pid {os.getpid()})" in world.refused(
                *words
            )

    @pytest.mark.parametrize("sample", ["between steps", "torn tail", "missing", "corrupt"])
    def test_a_live_lock_refuses_both_whatever_the_journal(self, world, attempts, sample):
        (world.journal("busy", sample) / "lock").write_text(f"{os.getpid()}\n")
        for number in range(8):
            world.journal(f"newer-{number}", "completed", at=9000)
        for words in attempts:
            assert f"run `busy` has a live journal lock (pid {os.getpid()})" in world.refused(*words)

    def test_dead_holders_do_not_block(self, world, attempts):
        world.claim(dead_pid())
        for number, text in enumerate((str(dead_pid()), "", "0", "-1", "9" * 30, "text")):
            (world.journal(f"run-{number}", "completed") / "lock").write_text(text)
        (world.root / "registry.lock").write_text(str(dead_pid()))
        assert [world.run(*words).status for words in attempts] == [0, 0]

    def test_an_unreadable_scheduler_file_or_lock_is_no_pass(self, world, attempts):
        (world.root / "scheduler.json").write_text("{")
        assert "scheduler.json` cannot be read" in world.refused(*attempts[0])
        (world.root / "scheduler.json").unlink()
        os.mkfifo(world.journal("odd", "completed") / "lock")
        assert "cannot tell whether" in world.refused(*attempts[0])


def test_a_run_left_unfinished_after_the_review_refuses_the_approval_until_it_is_seen(world):
    counter = [
        ("    attempts:", "    tries: { type: int, init: 0 }\n    attempts:"),
        ("    cmd: ./deploy.sh --canary", "    cmd: ./deploy.sh --canary\n    on_done: { incr: tries }"),
    ]
    candidate = world.propose(*counter)
    assert world.show(candidate)["requiredWaivers"] == []
    world.journal("done", "completed")
    world.ok(*APPROVE, candidate, *WHY, "--dry-run")
    world.journal("default", "between steps")
    assert "unfinished-runs" in world.refused(*APPROVE, candidate, *WHY)
    afresh = world.ok("evolve", "propose", LOOP, "--from", candidate, "--json").json
    assert afresh["requiredWaivers"] == ["unfinished-runs"]
    world.ok(*APPROVE, afresh["id"], *WHY, "--waive", "unfinished-runs")
