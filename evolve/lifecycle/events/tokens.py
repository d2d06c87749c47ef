"""Who may use the API."""

from evolve.lifecycle.events.fact import Fact
from evolve.lifecycle.values import Role


class TokenCreated(Fact, frozen=True):
    type = "token-created"
    reason: str
    name: str
    role: Role
    token_hash: str
    loops: tuple[str, ...] | None = None
    """The loops that it is kept to. None is every loop."""


class TokenRevoked(Fact, frozen=True):
    type = "token-revoked"
    reason: str
    name: str


class OwnerTokenReplaced(Fact, frozen=True):
    type = "owner-token-replaced"
    reason: str
    token_hash: str
    """Of the token that stopped working, so that whoever presents it can be told why."""
