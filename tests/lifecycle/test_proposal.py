"""Who is an author, for candidates that the first release stored without any."""

from msgspec.structs import replace

from evolve.lifecycle import events as ev
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.decide.proposal import Related, propose
from evolve.lifecycle.loop import Disk, Loop
from evolve.lifecycle.state import LoopState
from evolve.lifecycle.values import Revision

LOOP = Loop("loop", LoopState(), Revision("/a", "standalone", "base"), Disk("base", "base", "/a"))
OLD = ev.Proposed(
    base_hash="base", spec_hash="new", evidence_hash="e", base_score=1, score=1, fatal=(), required=()
)


def test_an_old_copy_is_by_the_author_of_its_original():
    original = Candidate("first", "alice", OLD)
    copy = Candidate("second", "bob", replace(OLD, copy_of="first"))
    related = Related(earlier=copy, same_text=[original, copy], reusable=[copy, original])
    proposed, pointer = propose(LOOP, replace(OLD, rules=2), "third", "carol", "", related).events
    assert (proposed.fact.authors, proposed.fact.copy_of) == (("alice",), "second")
    assert pointer == ev.NewEvent(ev.Reproposed("third"), "second")
