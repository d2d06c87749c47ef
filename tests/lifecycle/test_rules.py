"""Given events, when a command, then events or a refusal. No disk is involved."""

import pytest

from evolve.errors import Refused
from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import fold_candidate
from evolve.lifecycle.decide.approval import approve
from evolve.lifecycle.decide.rollback import roll_back
from evolve.lifecycle.loop import Disk, Loop
from evolve.lifecycle.outcome import completion, recovery
from evolve.lifecycle.state import LoopState, fold_loop
from evolve.lifecycle.values import Policy, Revision

ORIGINAL = Revision("/loop", "standalone", "old")


def given(*drafts):
    return [
        ev.Event(seq, 0, "loop", draft.candidate, "pat", "pat", "cli", draft.fact)
        for seq, draft in enumerate(drafts)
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
    return fold_candidate(given(ev.NewEvent(ev.Proposed(base_hash=base, **known | facts), name)))


def standing(revision=ORIGINAL, source=None, **policy):
    found = Disk(source or revision.spec_hash, revision.spec_hash, revision.path)
    return Loop("loop", LoopState(policy=Policy(**policy)), revision, found)


@pytest.mark.parametrize(
    ("loop", "candidate", "waivers", "code"),
    [
        (standing(), proposed(fatal=("loop-id",)), ["loop-id"], "fatal-gate"),
        (standing(), proposed(required=("a", "b")), ["a"], "waiver-required"),
        (standing(), proposed(required=("a",)), ["a", "b"], "unknown-waiver"),
        (standing(), proposed(base="older"), [], "stale"),
        (standing(source="first"), proposed(), [], "drifted"),
        (standing(source="other"), proposed(adopted=True), [], "drifted"),
        (standing(source="first"), proposed(base="older", adopted=True), [], "stale"),
        (standing(second_person=True), proposed(), [], "second-person"),
    ],
)
def test_an_approval_is_refused(loop, candidate, waivers, code):
    with pytest.raises(Refused) as refusal:
        approve(loop, candidate, "PAT", "why", waivers)
    assert refusal.value.code == code


def test_an_activation_states_what_it_supersedes_and_its_rollback_what_it_reinstates():
    first, second = proposed(), proposed("second", base="first")
    one = approve(standing(), first, "alice", "why", []).revision
    approval = approve(standing(one), second, "alice", "why", [])
    rollback = roll_back(standing(approval.revision), [second], first, "why")
    drafts = completion(one, approval, "second", 1) + completion(approval.revision, rollback, "second", 2)
    assert [(draft.fact.type, draft.candidate) for draft in drafts] == [
        ("activated", "second"),
        ("superseded", "first"),
        ("rolled-back", "second"),
        ("reinstated", "first"),
    ]
    assert fold_loop(given(*drafts)).revision == one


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
