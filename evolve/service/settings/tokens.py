"""API tokens. The owner's is a file; a named one is an event that holds only its hash."""

import hmac
import re
import secrets
from codecs import BOM_UTF8
from collections.abc import Iterable

from evolve.disk import read_file, replace_file
from evolve.errors import BadInput, NotFound, Refused
from evolve.hashing import digest
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Caller, Role, reason_given
from evolve.service.home import Home, identify
from evolve.service.protocol.session import writing
from evolve.service.queries.timeline import require_loop
from evolve.service.records import Record
from evolve.store import tokens as stored

NAME = r"[A-Za-z0-9][A-Za-z0-9._@-]{0,63}"
TOKEN_BYTES = 32
OWNER_FILE = "token"
"""In the state root. Loopy's own server reads it too, once, when it starts."""


class Token(Record, frozen=True):
    name: str
    role: Role
    created_at: int
    created_by: str
    loops: tuple[str, ...] | None = None


class Bearer(Record, frozen=True):
    """Who presented a token. The owner's has no name."""

    role: Role
    name: str | None = None
    loops: tuple[str, ...] | None = None
    """The loops that it is kept to, sorted. None is every loop."""
    token_hash: str = ""

    def sees(self, loop_id: str) -> bool:
        return self.loops is None or loop_id in self.loops

    def caller(self, actor: str | None) -> Caller:
        """A named token fixes the actor, whatever the request says."""
        return identify(self.name or actor, "api", self.role)


def create(
    home: Home, caller: Caller, name: str, role: Role, reason: str | None, loops: Iterable[str] = ()
) -> str:
    """With no `loops`, the token sees every loop."""
    if not re.fullmatch(NAME, name):
        raise BadInput("bad-token-name", f"a token's name must match {NAME}")
    token = secrets.token_urlsafe(TOKEN_BYTES)
    kept_to = tuple(sorted(set(loops)))
    with writing(home, caller) as session:
        if twin := next(
            (row for row in stored.live(session.stream) if row.name.lower() == name.lower()), None
        ):
            hint = f"revoke it first with `loopyd token revoke {twin.name}`"
            raise Refused("token-exists", f"a token `{twin.name}` already exists", hint=hint)
        for loop_id in kept_to:
            require_loop(home, session.stream, loop_id, ("installed",))
        created = ev.TokenCreated(reason_given(reason), name, role, _hashed(token), kept_to or None)
        session.append(None, ev.NewEvent(created))
    return token


def revoke(home: Home, caller: Caller, name: str, reason: str | None) -> None:
    with writing(home, caller) as session:
        if all(row.name != name for row in stored.live(session.stream)):
            hint = "see `loopyd token list`; `loopyd token rotate` replaces the owner's token"
            raise NotFound("unknown-token", f"no token is called `{name}`", hint=hint)
        session.append(None, ev.NewEvent(ev.TokenRevoked(reason_given(reason), name)))


def named(home: Home) -> list[Token]:
    with home.database.reading() as stream:
        rows = stored.live(stream)
    return [Token(row.name, row.role, row.created_ms, row.created_by, row.loops) for row in rows]


def owner_token(home: Home) -> str:
    """Creates it on first use."""
    if not _stored_owner_token(home):
        with home.database.locked():
            if not _stored_owner_token(home):
                _renew_owner_token(home)
    return _stored_owner_token(home).decode(errors="replace")


def replace_owner_token(home: Home, caller: Caller, reason: str | None) -> None:
    """The file changes first: the record must never call a leaked token dead while it still works."""
    with writing(home, caller) as session:
        replaced = ev.OwnerTokenReplaced(reason_given(reason), digest(_stored_owner_token(home)))
        _renew_owner_token(home)
        session.append(None, ev.NewEvent(replaced))


def authenticate(home: Home, token: str) -> Bearer | None:
    """Only hashes are compared, so the time taken tells neither the length nor a prefix of a token."""
    if not token:
        return None
    presented = _hashed(token)
    if hmac.compare_digest(presented, digest(_stored_owner_token(home))):
        return Bearer("approver", token_hash=presented)
    with home.database.reading() as stream:
        row = stored.with_hash(stream, presented)
    return Bearer(row.role, row.name, row.loops, presented) if row else None


def was_revoked(home: Home, token: str) -> bool:
    """Whether a token that `authenticate` does not know worked once."""
    if not token:
        return False
    with home.database.reading() as stream:
        return stored.is_on_record(stream, _hashed(token))


def _hashed(token: str) -> str:
    return digest(token.encode(errors="replace"))


def _stored_owner_token(home: Home) -> bytes:
    return (read_file(home.root / OWNER_FILE) or b"").removeprefix(BOM_UTF8).strip()


def _renew_owner_token(home: Home) -> None:
    replace_file(home.root / OWNER_FILE, f"{secrets.token_urlsafe(TOKEN_BYTES)}\n".encode())
