"""What the comparator is told about the place where a spec runs."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from evolve.analysis.fixtures import Fixture
from evolve.comparator.runs import Runs, Unfinished


class Deployment(Struct, frozen=True, kw_only=True):
    """The default is no place at all, as for two files under `loopyd check`."""

    loop_id: str | None = None
    target: str | None = None
    """What the artifact is compiled for. Without one, the spec's own `target.runtime` counts."""
    inputs: frozenset[str] | None = None
    """The names in the `inputs.json` that a run reads. None where there is no artifact."""
    inputs_in_sibling: bool = False
    """That file is the `standalone` sibling's, which runs the loop for a target without a program."""
    scheduled_by_loopy: bool = False
    fixtures: Sequence[Fixture] = ()
    """The owner's."""
    runs: Runs = Runs()
    count_unfinished: Callable[[], Unfinished] | None = None
    """Counting looks at every run, so it is asked for only when the change could break one."""
