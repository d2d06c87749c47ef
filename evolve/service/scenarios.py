"""Reads the owner's fixtures from the store, and replays them."""

from collections.abc import Mapping, Sequence

from evolve.analysis.fixtures import Fixture, read_fixture, replay
from evolve.errors import BadInput
from evolve.service.home import Home
from evolve.spec.document import read_spec
from evolve.store.files import kept_file


def load_fixtures(home: Home, loop_id: str, hashes: Mapping[str, str]) -> list[Fixture]:
    return [
        parse_fixture(home.files.read(kept_file(loop_id, held), held), f"the fixture `{name}`")
        for name, held in sorted(hashes.items())
    ]


def parse_fixture(source: bytes, what: str) -> Fixture:
    try:
        return read_fixture(source)
    except ValueError as error:
        raise BadInput("bad-fixture", f"{what} cannot be read", details=[str(error)]) from None


def failing(source: bytes, fixtures: Sequence[Fixture]) -> dict[str, str]:
    """What went wrong, by scenario."""
    spec = read_spec(source).spec
    if spec is None:
        return {fixture.scenario: "the spec is not valid" for fixture in fixtures}
    results = {fixture.scenario: replay(spec, fixture) for fixture in fixtures}
    return {name: result.detail or "" for name, result in results.items() if not result.passed}
