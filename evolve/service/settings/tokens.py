"""API tokens. The owner's is a file; a named one is an event that holds only its hash."""

import hmac
import re
import secrets

from evolve.disk import read_file, replace_file
from evolve.errors import BadInput, NotFound, Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, Role, reason_given
from evolve.service.home import Home, identify
from evolve.service.protocol.session import writing
from evolve.service.records import Record
from evolve.store import views

NAME = r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}"
TOKEN_BYTES = 32


class Token(Record, frozen=True):
    name: str
    role: Role
    created_at: int
    created_by: str


class Bearer(Record, frozen=True):
    """Who presented a token. The owner's has no name."""

    role: Role
    name: str | None = None
    loops: tuple[str, ...] | None = None
    """The loops that it is kept to, sorted. None is every loop."""

    def sees(self, loop_id: str) -> bool:
        return self.loops is None or loop_id in self.loops

    def caller(self, actor: str | None) -> Caller:
        """A named token fixes the actor, whatever the request says."""
        return identify(self.name or actor, "api", self.role)


def create(home: Home, caller: Caller, name: str, role: Role, reason: str | None) -> str:
    if not re.fullmatch(NAME, name):
        raise BadInput("bad-token-name", f"a token's name must match {NAME}")
    token = secrets.token_urlsafe(TOKEN_BYTES)
    with writing(home, caller) as session:
        if twin := next(
            (row for row in views.tokens(session.stream) if row.name.lower() == name.lower()), None
        ):
            hint = f"revoke it first with `loopyd token revoke {twin.name}`"
            raise Refused("token-exists", f"a token `{twin.name}` already exists", hint=hint)
        session.append(
            None, ev.NewEvent(ev.TokenCreated(reason_given(reason), name, role, digest(token.encode())))
        )
    return token


def revoke(home: Home, caller: Caller, name: str, reason: str | None) -> None:
    with writing(home, caller) as session:
        if all(row.name != name for row in views.tokens(session.stream)):
            raise NotFound("unknown-token", f"no token is called `{name}`", hint="see `loopyd token list`")
        session.append(None, ev.NewEvent(ev.TokenRevoked(reason_given(reason), name)))


def named(home: Home) -> list[Token]:
    with home.database.reading() as stream:
        return [Token(row.name, row.role, row.created_ms, row.created_by) for row in views.tokens(stream)]


def owner_token(home: Home) -> str:
    """Creates it on first use. Loopy's own server shares the file."""
    if not _stored_owner_token(home):
        with home.database.locked():
            if not _stored_owner_token(home):
                replace_file(home.root / "token", f"{secrets.token_urlsafe(TOKEN_BYTES)}\n".encode())
    return _stored_owner_token(home).decode(errors="replace")


def authenticate(home: Home, token: str) -> Bearer | None:
    """Hashes are compared, in constant time, so neither the length nor a prefix of a token can be learnt."""
    presented = digest(token.encode(errors="replace"))
    owner = _stored_owner_token(home)
    if owner and hmac.compare_digest(presented, digest(owner)):
        return Bearer("approver")
    with home.database.reading() as stream:
        matches = [row for row in views.tokens(stream) if hmac.compare_digest(presented, row.token_hash)]
    return Bearer(matches[0].role, matches[0].name) if matches else None


def _stored_owner_token(home: Home) -> bytes:
    return (read_file(home.root / "token") or b"").strip()
