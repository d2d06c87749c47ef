"""Every kind of fact in the stream.

An append-only log can never forget a secret, so facts hold ids, hashes, numbers, enum values, names and
reasons, and no other text from a spec. Type names are a stored format: never rename one.
"""

from evolve.lifecycle.events.candidates import *  # noqa: F403
from evolve.lifecycle.events.changes import *  # noqa: F403
from evolve.lifecycle.events.fact import *  # noqa: F403
from evolve.lifecycle.events.runs import *  # noqa: F403
from evolve.lifecycle.events.settings import *  # noqa: F403
from evolve.lifecycle.events.tokens import *  # noqa: F403
from evolve.lifecycle.events.upkeep import *  # noqa: F403
