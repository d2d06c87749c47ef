"""Random lifecycles, in which a simple model, the fold, the views and the disk must all agree."""

import random

import pytest
from msgspec import to_builtins

from evolve.lifecycle.candidate import fold_candidate
from evolve.lifecycle.state import fold_loop
from evolve.service.queries import loops, reviews
from tests.corpus import base
from tests.world import LOOP, hash_of

WHY = ("--reason", "chance")


class Model:
    def __init__(self, world, chance):
        self.world, self.chance = world, chance
        self.original = self.disk = world.source().read_bytes()
        self.stack, self.status, self.content, self.base, self.adopted = [], {}, {}, {}, set()

    @property
    def recorded(self):
        return self.content[self.stack[-1]] if self.stack else self.original

    def attempt(self, allowed, *words):
        result = self.world.run("evolve", *words)
        assert result.status == (0 if allowed else 1), (words, result)
        return result.out.split("\t")[0] if allowed else None

    def variant(self):
        """Few enough that the same bytes come round again."""
        return f"{base(LOOP)}# {self.chance.randrange(4)}\n".encode()

    def pick(self):
        return self.chance.choice(list(self.status)[-4:] or ["none"])

    def note(self, candidate, content):
        self.status[candidate], self.content[candidate], self.base[candidate] = (
            "candidate",
            content,
            self.recorded,
        )

    def is_fresh(self, name):
        on_disk = (self.base[name], self.content[name]) if name in self.adopted else (self.base[name],)
        return self.base[name] == self.recorded and self.disk in on_disk

    def propose(self):
        draft = self.world.folder / "draft.yaml"
        draft.write_bytes(self.variant())
        if candidate := self.attempt(self.disk == self.recorded, "propose", LOOP, draft):
            self.note(candidate, draft.read_bytes())

    def adopt(self):
        if candidate := self.attempt(self.disk != self.recorded, "adopt", LOOP):
            self.note(candidate, self.disk)
            self.adopted.add(candidate)

    def approve(self):
        name = self.pick()
        if self.attempt(
            self.status.get(name) == "candidate" and self.is_fresh(name), "approve", LOOP, name, *WHY
        ):
            self.status |= dict.fromkeys(self.stack, "superseded") | {name: "active"}
            self.stack.append(name)
            self.disk = self.recorded

    def reject(self):
        name = self.pick()
        if self.attempt(self.status.get(name) == "candidate", "reject", LOOP, name, *WHY):
            self.status[name] = "rejected"

    def rollback(self):
        keep = self.chance.randrange(len(self.stack) or 1)
        to = () if keep == len(self.stack) - 1 else ("--to", self.stack[keep - 1] if keep else "original")
        if self.attempt(self.stack and self.disk == self.recorded, "rollback", LOOP, *to, *WHY):
            self.status |= dict.fromkeys(self.stack[keep:], "rolled-back")
            del self.stack[keep:]
            self.status |= dict.fromkeys(self.stack[-1:], "active")
            self.disk = self.recorded

    def edit(self):
        self.disk = self.variant()
        self.world.source().write_bytes(self.disk)

    def restore(self):
        if self.attempt(self.disk != self.recorded, "restore", LOOP, *WHY):
            self.disk = self.recorded

    def check(self):
        world = self.world
        assert world.source().read_bytes() == self.disk
        assert world.statuses() == self.status
        with world.home.database.reading() as stream:
            events = list(stream.events("loop = ?", LOOP))
            assert stream.state(LOOP) == fold_loop(events)
        assert fold_loop(events).revision.spec_hash == hash_of(self.recorded)
        folded = {
            name: fold_candidate(event for event in events if event.candidate == name) for name in self.status
        }
        assert {name: candidate.status for name, candidate in folded.items()} == self.status
        fresh = [self.is_fresh(name) for name, status in self.status.items() if status == "candidate"]
        for status in ("candidate", "active", "superseded", "rejected", "rolled-back"):
            listed = [record.id for record in reviews.candidates(world.home, LOOP, limit=99, status=status)]
            assert listed == [name for name in reversed(self.status) if self.status[name] == status]
        loop = to_builtins(loops.one_loop(world.home, LOOP))  # The same Home each time, as in a server.
        assert (loop["pending"], loop["stale"]) == (fresh.count(True), fresh.count(False))
        assert loop["drifted"] == (self.disk != self.recorded)
        if not loop["drifted"]:
            world.assert_consistent()


@pytest.mark.parametrize("seed", range(4))
def test_random_lifecycles(world, seed):
    chance = random.Random(seed)
    model = Model(world, chance)
    weights = {"propose": 7, "approve": 8, "reject": 1, "rollback": 2, "edit": 1, "adopt": 2, "restore": 2}
    for step in chance.choices(list(weights), list(weights.values()), k=70):
        getattr(model, step)()
        model.check()
