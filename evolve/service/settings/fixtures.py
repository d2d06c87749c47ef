"""The owner's scenarios for a loop. They live in the state root, out of a candidate's reach."""

from evolve.analysis.fixtures import Fixture
from evolve.errors import NotFound, Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.drift import require_no_drift
from evolve.lifecycle.values import Caller
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.scenarios import failing, load_fixtures, parse_fixture
from evolve.store.files import kept_file

MAX_FIXTURES = 100


def add(home: Home, caller: Caller, loop_id: str, source: bytes, reason: str | None) -> Fixture:
    fixture = parse_fixture(source, "the fixture")
    name, content_hash = fixture.scenario, digest(source)
    with deciding(home, caller, Attempt("fixtures add", loop_id, reason)) as (session, reason):
        loop = session.open(loop_id)
        require_no_drift(loop)
        fixtures = loop.state.fixtures
        if fixtures.get(name) == content_hash:
            return fixture
        if name in fixtures:
            hint = f"remove it first with `loopyd fixtures remove {loop_id} {name}`"
            raise Refused("fixture-exists", f"`{loop_id}` already has another fixture `{name}`", hint=hint)
        if len(fixtures) >= MAX_FIXTURES:
            raise Refused(
                "too-many-fixtures", f"a loop may have {MAX_FIXTURES} fixtures", hint="remove one first"
            )
        if failed := failing(loop.source or b"", [fixture]):
            raise Refused(
                "fixture-fails",
                f"the installed spec fails the fixture `{name}`",
                hint="a fixture must describe what the loop does today",
                details=failed.values(),
            )
        fact = ev.FixtureAdded(reason, name, fixtures | {name: content_hash})
        session.append(loop_id, ev.NewEvent(fact), files={kept_file(loop_id, content_hash): source})
    return fixture


def remove(home: Home, caller: Caller, loop_id: str, name: str, reason: str | None) -> None:
    with deciding(home, caller, Attempt("fixtures remove", loop_id, reason)) as (session, reason):
        fixtures = dict(session.open(loop_id).state.fixtures)
        if fixtures.pop(name, None) is None:
            hint = f"see `loopyd fixtures list {loop_id}`"
            raise NotFound("unknown-fixture", f"`{loop_id}` has no fixture `{name}`", hint=hint)
        session.append(loop_id, ev.NewEvent(ev.FixtureRemoved(reason, name, fixtures)))


def of_loop(home: Home, loop_id: str) -> list[Fixture]:
    with home.database.reading() as stream:
        return load_fixtures(home, loop_id, inspect(home, stream, loop_id).state.fixtures)
