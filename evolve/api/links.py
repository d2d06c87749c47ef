"""How a link with a token signs a browser in.

The page keeps the token in storage that only its own port can read. To get it there, and into no history,
the link redirects to an address that holds a one-time code, which the page trades for the token.
"""

import secrets
import threading
import time
from collections.abc import Callable

from evolve.api.replies import Unauthenticated

CODE_SECONDS = 60
MAX_CODES = 1000


class Codes:
    def __init__(self, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        self._issued: dict[str, tuple[str, float]] = {}
        """By code, oldest first: the token, and when the code expires."""
        self._lock = threading.Lock()

    def issue(self, token: str) -> str:
        code = secrets.token_urlsafe()
        with self._lock:
            self._issued[code] = token, self._clock() + CODE_SECONDS
            if len(self._issued) > MAX_CODES:
                del self._issued[next(iter(self._issued))]
        return code

    def redeem(self, code: str) -> str:
        with self._lock:
            token, expires = self._issued.pop(code, ("", 0))
        if self._clock() >= expires:
            hint = "open the link that you were given again, or paste your token"
            raise Unauthenticated("link-expired", "this sign-in was used already, or is too old", hint=hint)
        return token
