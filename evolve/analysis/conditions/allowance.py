"""Analysis is bounded by a count of steps, never by a clock, so its answers never vary."""


class Exhausted(Exception):
    """The search used up its steps."""


class Allowance:
    def __init__(self, steps: int, shared: "Allowance | None" = None) -> None:
        """Questions that draw on one `shared` allowance cannot add up to more than that."""
        self._steps, self.spent = steps, 0
        self._shared = shared

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self._shared:
            self._shared.spend(steps)
        if self.spent > self._steps:
            raise Exhausted
