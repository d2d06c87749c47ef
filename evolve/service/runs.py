"""A loop's runs."""

from evolve.host.runs import RunFolders
from evolve.lifecycle.loop import Loop
from evolve.service.home import Home

CACHE = "cache"


def runs_of(home: Home, loop: Loop) -> RunFolders:
    return RunFolders(loop.revision.path, home.root / CACHE)
