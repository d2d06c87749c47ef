"""Given events, when a command, then a plan or a refusal. No disk is involved."""

import pytest
from msgspec.structs import replace

from evolve.comparator.evidence import RULES_VERSION, Evidence
from evolve.comparator.runs import RunSummary
from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import fold_candidate
from evolve.lifecycle.decide import orders
from evolve.lifecycle.decide.approval import Approve, Review, approve
from evolve.lifecycle.decide.orders import Firing
from evolve.lifecycle.decide.plan import Impact, Situation
from evolve.lifecycle.decide.rollback import RollBack, RollbackPath, roll_back
from evolve.lifecycle.loop import Disk, Loop, Output
from evolve.lifecycle.outcome import completion, recovery
from evolve.lifecycle.state import LoopState, StandingOrder, fold_loop
from evolve.lifecycle.values import Policy, Revision, Running

ORIGINAL = Revision("/loop", "standalone", "old")
QUIET = Situation(now=1000)
REVIEW = Review(content=b"new", evidence=Evidence(base_spec_hash="old", candidate_spec_hash="first"))
PARKED = replace(REVIEW, impact=Impact(broken_runs=("default",)))


def given(*events):
    return [
        ev.Event(seq, 0, "loop", each.candidate, "pat", "pat", "cli", each.fact)
        for seq, each in enumerate(events)
    ]


def proposed(name="first", base="old", **facts):
    known = {
        "spec_hash": name,
        "evidence_hash": "e",
        "base_score": 90,
        "score": 90,
        "fatal": (),
        "required": (),
    }
    proposal = ev.Proposed(base_hash=base, rules=RULES_VERSION, **known | facts)
    return fold_candidate(given(ev.NewEvent(proposal, name)))


def loop_on(revision=ORIGINAL, source=None, **state):
    disk = Disk(source or revision.spec_hash, revision.spec_hash, revision.path)
    return Loop("loop", LoopState(**state), revision, disk)


def order(trial=None, expires_at=None):
    return StandingOrder(given(ev.NewEvent(ev.Superseded(), "first"))[0], trial, expires_at)


def approval(loop=None, situation=QUIET, candidate=None, review=REVIEW, **command):
    return approve(
        loop or loop_on(), situation, candidate or proposed(), review, Approve(**command), "PAT", "why"
    )


@pytest.mark.parametrize(
    ("code", "facts"),
    [
        ("fatal-gate", {"candidate": proposed(fatal=("loop-id",)), "waivers": ("loop-id",)}),
        ("waiver-required", {"candidate": proposed(required=("a", "b")), "waivers": ("a",)}),
        ("unknown-waiver", {"candidate": proposed(required=("a",)), "waivers": ("a", "b")}),
        ("stale", {"candidate": proposed(base="older")}),
        ("drifted", {"loop": loop_on(source="first")}),
        ("drifted", {"loop": loop_on(source="other"), "candidate": proposed(adopted=True)}),
        ("stale", {"loop": loop_on(source="first"), "candidate": proposed(base="older", adopted=True)}),
        ("second-person", {"loop": loop_on(policy=Policy(second_person=True))}),
        ("temporary", {"loop": loop_on(order=order(expires_at=5000))}),
        ("damaged-file", {"review": Refused("damaged-file", "")}),
        ("fixtures", {"review": replace(REVIEW, failed_fixtures=("goes-green",))}),
        ("no-rebuild", {"situation": Situation(output=Output(compiled=True))}),
        ("running", {"situation": Situation(running=Running("claim", "exec-1", 7)), "review": PARKED}),
        ("unfinished-runs", {"review": PARKED}),
        ("unfinished-runs", {"review": PARKED, "candidate": proposed(required=("unfinished-runs",))}),
    ],
)
def test_an_approval_is_refused(code, facts):
    with pytest.raises(Refused) as refusal:
        approval(**facts)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("facts", "waivers", "retires"),
    [
        ({}, (), ()),
        ({"waivers": ("unfinished-runs",)}, ("unfinished-runs",), ()),
        ({"review": PARKED, "waivers": ("unfinished-runs",)}, ("unfinished-runs",), ("default",)),
        ({"review": PARKED, "retire_runs": True}, (), ("default",)),
    ],
)
def test_the_gate_for_unfinished_runs_follows_the_runs_as_they_are_now(facts, waivers, retires):
    intent = approval(candidate=proposed(required=("unfinished-runs",)), **facts).intent
    assert (intent.waivers, intent.retires) == (waivers, retires)


def test_an_activation_states_what_it_supersedes_and_its_rollback_what_it_reinstates():
    first, second = proposed(), proposed("second", base="first")
    one = approval(candidate=first).intent.revision
    approved = approval(loop_on(one), candidate=second, trial=3, lasts_ms=500).intent
    way = RollbackPath(undone=(second,), restored=first, content=b"first")
    rollback = roll_back(loop_on(approved.revision), QUIET, way, RollBack(), "why").intent
    events = completion(one, approved, "second", 1) + completion(approved.revision, rollback, "second", 2)
    assert [(each.fact.type, each.candidate) for each in events] == [
        ("activated", "second"),
        ("superseded", "first"),
        ("rolled-back", "second"),
        ("reinstated", "first"),
    ]
    ordered = fold_loop(given(*events[:2])).order
    assert (ordered.trial, ordered.expires_at) == (3, 1500)
    assert (fold_loop(given(*events)).revision, fold_loop(given(*events)).order) == (one, None)


def run(at, status="waiting", **more):
    return RunSummary(run_id=f"run-{at}", status=status, integrity="verified", last_event_at=at, **more)


@pytest.mark.parametrize(
    ("firings", "runs", "result"),
    [
        ([], [], None),
        ([Firing(1, 3, 0)], [run(2)], None),
        ([Firing(1, 3, 0)], [run(5)], "passed"),
        ([Firing(1, 3, 0), Firing(4, 6, 0)], [run(9, "failed")], "passed"),
        ([Firing(1, 3, 0), Firing(4, 6, 7)], [], ()),
        ([Firing(1, 3, 0)], [run(2, "stopped", capped=True)], ("run-2",)),
        ([], [run(1), run(2, "failed")], ("run-2",)),
        ([], [run(1, "stopped")], None),
    ],
)
def test_a_trial_of_two_counts_each_firing_and_each_run_outside_one(firings, runs, result):
    settled = orders.settle(order(trial=2), 0, firings, runs)
    if isinstance(result, tuple):
        assert (settled.command.cause, settled.command.also_retire) == ("trial-failed", result)
    else:
        assert settled == (result and ev.TrialPassed(2))


def test_a_passed_trial_leaves_the_time_limit_standing():
    assert orders.settle(order(expires_at=10), 9, [], []) is None
    assert orders.settle(order(1, 10), 10, [Firing(1, 2, 0)], []).command.cause == "expired"
    events = completion(ORIGINAL, approval(trial=1, lasts_ms=5).intent, "first", 1)
    left = fold_loop(given(*events, ev.NewEvent(ev.TrialPassed(1)))).order
    assert (left.trial, left.expires_at) == (None, 1005)


@pytest.mark.parametrize(
    ("source", "result"),
    [("new", "finished"), ("old", "failed"), ("other", "abandoned"), (None, "abandoned")],
)
def test_recovery_follows_the_source(source, result):
    intent = ev.RollingBack(reason="why", revision=Revision("/loop", "standalone", "new"), found_source="old")
    assert recovery(intent, source) == result


def test_compiled_output_is_out_of_date_from_a_change_until_it_is_rebuilt():
    changed = ev.NewEvent(ev.Restored(reason="why", revision=ORIGINAL, compiled=True))
    assert fold_loop(given(changed, ev.NewEvent(ev.RebuildFailed("old", "no")))).out_of_date
    assert not fold_loop(given(changed, ev.NewEvent(ev.Rebuilt("old")))).out_of_date
