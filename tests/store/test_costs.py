"""Costs do not grow with history. SQLite's count of its own steps shows that without a clock."""

import pytest

from evolve.lifecycle import events as ev
from evolve.service.home import identify
from evolve.service.protocol.session import writing
from evolve.store import tokens, views
from evolve.store.pending import PendingCounts
from tests.world import HARMLESS, LOOP

PAGE = 5
USUAL_QUERIES = {
    "candidates": "loop = 'x' AND candidate = 'y'",
    "status_changes": "loop = 'x' AND candidate = 'y'",
    "tokens": "1",
    "webhooks": "1",
    "loops": "1",
}


def add_history(world, count):
    """Rejected candidates and refusals, after one page of pending candidates."""
    with writing(world.home, identify("filler", "cli")) as session:
        start = session.stream.head()[0]
        proposal = next(session.stream.history(LOOP, (ev.Proposed,))).fact
        drafts = []
        for number in range(count):
            name = f"candidate-{start + number}-0"
            refusal = ev.Refusal(action="approve", code="x", message="x")
            facts = [proposal, refusal] if number < PAGE else [proposal, refusal, ev.Rejected("no")]
            drafts += [ev.NewEvent(fact, name) for fact in facts]
        session.append(LOOP, *drafts)


def steps(world, ask):
    counted = []
    with world.home.database.reading() as stream:
        stream.connection.set_progress_handler(lambda: counted.append(1), 1)
        ask(stream)
    return len(counted)


@pytest.mark.parametrize(
    "ask",
    [
        lambda stream: stream.state(LOOP),
        lambda stream: stream.candidate(LOOP, stream.state(LOOP).revision.active),
        lambda stream: stream.maybe_interrupted(),
        lambda stream: views.candidates(stream, LOOP, limit=PAGE),
        lambda stream: views.candidates(stream, LOOP, "rejected", limit=PAGE),
        lambda stream: views.candidates(stream, LOOP, "active", limit=PAGE),
        lambda stream: views.candidates(stream, LOOP, "superseded", limit=PAGE),
        lambda stream: views.candidates_named(stream, LOOP, "ffff", PAGE),
        lambda stream: views.hashes_named(stream, LOOP, "ffff", PAGE),
        lambda stream: views.activated(stream, LOOP, None, PAGE),
        lambda stream: views.latest_hashes(stream, LOOP, [stream.state(LOOP).revision.active]),
        lambda stream: next(views.same_bytes(stream, LOOP, stream.state(LOOP).revision.spec_hash)),
        lambda stream: views.installed_loops(stream),
        lambda stream: tokens.with_hash(stream, "x"),
        lambda stream: tokens.live(stream),
    ],
)
def test_a_longer_history_takes_no_more_steps(world, ask):
    world.activate(HARMLESS)
    add_history(world, 2 * views.FEW)
    short = steps(world, ask)
    add_history(world, 8 * views.FEW)
    assert steps(world, ask) <= 1.2 * short


def test_counting_pending_candidates_again_reads_only_what_is_new(world):
    def after_one_more():
        steps(world, lambda stream: world.home.pending.of(stream, LOOP))
        world.ok("evolve", "reject", LOOP, world.propose(HARMLESS), "--reason", "no")
        return steps(world, lambda stream: world.home.pending.of(stream, LOOP))

    first = world.propose(HARMLESS)
    short = after_one_more()
    add_history(world, 100)
    assert after_one_more() <= 1.2 * short
    world.ok("evolve", "reject", LOOP, first, "--reason", "no")
    with world.home.database.reading() as stream:
        assert list(world.home.pending.of(stream, LOOP).values()) == [PAGE]
        head = stream.head()[0]
        assert world.home.pending.page(stream, LOOP, head, 3) == PendingCounts().page(stream, LOOP, head, 3)


def test_every_views_usual_query_uses_an_index(world):
    for (view,) in world.sql("SELECT name FROM sqlite_master WHERE type = 'view'"):
        where = USUAL_QUERIES.get(view, "loop = 'x'")
        plan = [step for *_, step in world.sql(f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE {where}")]
        assert [step for step in plan if step.startswith("SCAN events") and "INDEX" not in step] == [], view
