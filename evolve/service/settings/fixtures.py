"""The owner's scenarios for a loop. They live in the state root, out of a candidate's reach."""

from collections.abc import Mapping, Sequence

from evolve.analysis.fixtures import Fixture, read_fixture, replay
from evolve.errors import BadInput, NotFound, Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide import require_no_drift
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.session import Attempt, deciding
from evolve.service.site import inspect
from evolve.spec.document import read_spec
from evolve.store.files import kept_file

MAX_FIXTURES = 100


def add(home: Home, caller: Caller, loop_id: str, source: bytes, reason: str | None) -> Fixture:
    fixture = parse_fixture(source, "the fixture")
    name, content_hash = fixture.scenario, digest(source)
    with deciding(home, caller, Attempt("fixtures add", loop_id, reason)) as (session, reason):
        site = session.open(loop_id)
        require_no_drift(site.standing)
        fixtures = site.loop.fixtures
        if fixtures.get(name) == content_hash:
            return fixture
        if name in fixtures:
            hint = f"remove it first with `loopyd fixtures remove {loop_id} {name}`"
            raise Refused("fixture-exists", f"`{loop_id}` already has another fixture `{name}`", hint=hint)
        if len(fixtures) >= MAX_FIXTURES:
            raise Refused(
                "too-many-fixtures", f"a loop may have {MAX_FIXTURES} fixtures", hint="remove one first"
            )
        if failed := failing(site.source or b"", [fixture]):
            raise Refused(
                "fixture-fails",
                f"the installed spec fails the fixture `{name}`",
                hint="a fixture must describe what the loop does today",
                details=failed.values(),
            )
        fact = ev.FixtureAdded(reason, name, fixtures | {name: content_hash})
        session.append(loop_id, ev.Draft(fact), files={kept_file(loop_id, content_hash): source})
    return fixture


def remove(home: Home, caller: Caller, loop_id: str, name: str, reason: str | None) -> None:
    with deciding(home, caller, Attempt("fixtures remove", loop_id, reason)) as (session, reason):
        fixtures = dict(session.open(loop_id).loop.fixtures)
        if fixtures.pop(name, None) is None:
            hint = f"see `loopyd fixtures list {loop_id}`"
            raise NotFound("unknown-fixture", f"`{loop_id}` has no fixture `{name}`", hint=hint)
        session.append(loop_id, ev.Draft(ev.FixtureRemoved(reason, name, fixtures)))


def of_loop(home: Home, loop_id: str) -> list[Fixture]:
    with home.database.reading() as stream:
        return load_fixtures(home, loop_id, inspect(home, stream, loop_id).loop.fixtures)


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
