"""Reads and replays the owner's fixtures. A decision about a loop that has none loads no interpreter."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from evolve.errors import BadInput
from evolve.lifecycle.candidate import Candidate
from evolve.lifecycle.loop import Loop
from evolve.service.copies import candidate_bytes
from evolve.service.home import Home
from evolve.store.files import kept_file

if TYPE_CHECKING:
    from evolve.analysis.fixtures import Fixture


def added_since(loop: Loop, candidate: Candidate) -> dict[str, str]:
    """The hash, by scenario, of each fixture that was added after the candidate was judged."""
    tried = candidate.proposal.fixtures
    return {name: held for name, held in loop.state.fixtures.items() if held not in tried}


def failing_since(home: Home, loop: Loop, candidate: Candidate) -> dict[str, str]:
    """What goes wrong, by scenario, in the fixtures that were added after the candidate was judged."""
    added = added_since(loop, candidate)
    return (
        failing(candidate_bytes(home, loop.id, candidate), load_fixtures(home, loop.id, added))
        if added
        else {}
    )


def load_fixtures(home: Home, loop_id: str, hashes: Mapping[str, str]) -> "list[Fixture]":
    return [
        parse_fixture(home.files.read(kept_file(loop_id, held), held), f"the fixture `{name}`")
        for name, held in sorted(hashes.items())
    ]


def parse_fixture(source: bytes, what: str) -> "Fixture":
    from evolve.analysis.fixtures import read_fixture

    try:
        return read_fixture(source)
    except ValueError as error:
        raise BadInput("bad-fixture", f"{what} cannot be read", details=[str(error)]) from None


def failing(source: bytes, fixtures: "Sequence[Fixture]") -> dict[str, str]:
    """What went wrong, by scenario."""
    from evolve.analysis.fixtures import replay
    from evolve.spec.document import read_spec

    spec = read_spec(source).spec
    if spec is None:
        return {fixture.scenario: "the spec is not valid" for fixture in fixtures}
    results = {fixture.scenario: replay(spec, fixture) for fixture in fixtures}
    return {name: result.detail or "" for name, result in results.items() if not result.passed}
