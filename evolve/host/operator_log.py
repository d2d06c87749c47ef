"""Which runs Loopy's operator started, by its log. It runs the source, and never compiled output."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec

LOG = "operator-events.jsonl"
MAX_LINE_BYTES = 1 << 20
OWN_NAMES = ("scheduled", "cli", "api")
"""With `-<ms>`, what it calls a run that nobody named."""
STARTS = ("run.run", "run.step", "run.resume", "run.approve", "run.recover")


class Logged(msgspec.Struct, rename="camel"):
    action: str
    loop_id: str
    run_id: str


class OperatorRuns:
    def __init__(self, root: Path, loop_id: str) -> None:
        self._log, self._loop_id = root / LOG, loop_id

    def __contains__(self, name: str) -> bool:
        surface, _, time = name.partition("-")
        return (surface in OWN_NAMES and time.isdecimal()) or name in self._logged

    @cached_property
    def _logged(self) -> set[str]:
        names: set[str] = set()
        if not self._log.is_file():
            return names
        with self._log.open("rb") as log:
            for line in iter(lambda: log.readline(MAX_LINE_BYTES), b""):
                with suppress(ValueError, RecursionError):
                    logged = msgspec.json.decode(line, type=Logged)
                    if logged.loop_id == self._loop_id and logged.action in STARTS:
                        names.add(logged.run_id)
        return names
