"""What a caller is told when it asks for too much."""

from evolve.errors import LoopydError


class TooMany(LoopydError):
    """The caller is past a limit on how much it may ask. It is no `Refused`, so it is never recorded."""

    def __init__(self, code: str, message: str, *, retry_after: int, hint: str = "") -> None:
        """`retry_after` is in seconds."""
        super().__init__(code, message, hint=hint)
        self.retry_after = retry_after
