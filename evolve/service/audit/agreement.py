"""Checks that what is installed, and the files that Loopy reads, agree with the record."""

from typing import Any

from msgspec import Struct

from evolve.errors import Refused, cause_of
from evolve.host import documents
from evolve.host.pointer import pointer_path
from evolve.lifecycle.loop import Loop
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import output_of
from evolve.service.queries.loops import installed_loops

MAX_LOOKS = 5


class Agreement(Struct):
    loops: int = 0
    breaks: list[str] = []
    notices: list[str] = []


def compare_with_disk(home: Home) -> Agreement:
    try:
        with home.database.reading() as stream:
            loops = list(installed_loops(home, stream))
    except (OSError, Refused) as error:
        return Agreement(breaks=[cause_of(error)])

    found = Agreement(len(loops))
    for loop in loops:
        if drift := _lasting_drift(home, loop):
            found.breaks.append(f"`{loop.id}`: {drift}")
        if loop.state.interrupted:
            found.notices.append(f"`{loop.id}` has an interrupted change to recover")
        if loop.state.out_of_date:
            way_on = f"run `loopyd rebuild {loop.id}`"
            found.notices.append(f"the compiled output of `{loop.id}` is out of date: {way_on}")
    for path in (home.scheduler.path, *(pointer_path(home.root, loop.id) for loop in loops)):
        try:
            documents.load(path, dict[str, Any])
        except (OSError, Refused) as error:
            found.breaks.append(cause_of(error))
    return found


def _lasting_drift(home: Home, loop: Loop) -> str | None:
    """A decision that lands while we look can seem like drift, so drift must hold still to count."""
    for _ in range(MAX_LOOKS):
        if not (drift := _drift(loop)):
            break
        with home.database.reading() as stream:
            if loop == (loop := inspect(home, stream, loop.id)):
                break
    return drift


def _drift(loop: Loop) -> str | None:
    try:
        return (loop.drift or output_of(loop).drift) if loop.installed else None
    except (OSError, Refused) as error:
        return cause_of(error)
