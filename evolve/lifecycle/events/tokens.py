"""Who may use the API."""

from evolve.lifecycle.events.fact import Fact
from evolve.lifecycle.values import Role


class TokenCreated(Fact, frozen=True):
    type = "token-created"
    reason: str
    name: str
    role: Role
    token_hash: str


class TokenRevoked(Fact, frozen=True):
    type = "token-revoked"
    reason: str
    name: str
