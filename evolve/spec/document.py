"""The way in: a file's bytes to a valid spec, or to everything that is wrong with it."""

from collections.abc import Iterable
from itertools import chain, islice

from msgspec import Struct

from evolve.spec.caching import cached_by_file
from evolve.spec.checks import exposure, names, references, stopping, warnings
from evolve.spec.limits import MAX_PROBLEMS
from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path, Position
from evolve.spec.problems import Problem, Remark
from evolve.spec.reading.builder import read_tree
from evolve.spec.reading.tree import Node
from evolve.spec.shape import to_model

_ERROR_CHECKS = (
    names.ids,
    names.declarations,
    names.aliases,
    names.bindings,
    references.expressions,
    references.babysitter_bodies,
    references.reachable_exit,
    stopping.termination,
    stopping.waits,
    stopping.schedule,
    exposure.artifacts,
    exposure.channels,
)
_WARNING_CHECKS = (
    warnings.tool_lists,
    warnings.harness_limits,
    warnings.hook_templates,
    warnings.literal_values,
    warnings.save_paths,
)


class Document(Struct, frozen=True):
    spec: LoopSpec | None
    """None exactly when there are problems."""
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    tree: Node
    """For places and scalars. Its lists and mappings hold no value."""

    def locate(self, path: Path) -> Position:
        """The line and column of the nearest node on the path that the file has."""
        return self.tree.locate(path)

    def label(self, path: Path) -> str:
        """The path as people read it: `body[repair].allowed-tools`."""
        return self.tree.label(path)


@cached_by_file
def read_spec(content: bytes) -> Document:
    """Never raises. A file that fails reading or shape gets no further checks."""
    tree, unreadable = read_tree(content)
    spec, misshapen, dropped = to_model(tree.value)
    tree.drop_collections()
    errors: Iterable[Remark] = misshapen
    cautions: Iterable[Remark] = dropped
    if spec and not unreadable:
        errors = (remark for check in _ERROR_CHECKS for remark in check(spec))
        cautions = chain(dropped, (remark for check in _WARNING_CHECKS for remark in check(spec)))
    problems = _listed(chain(unreadable, _located(errors, tree)))
    return Document(None if problems else spec, problems, _listed(_located(cautions, tree)), tree)


def _located(remarks: Iterable[Remark], tree: Node) -> Iterable[Problem]:
    for each in remarks:
        line, column = tree.locate(each.path, each.at_key)
        yield Problem(each.code, each.message, each.help, tree.label(each.path), line, column)


def _listed(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    """In the file's order, stopping at the limit with a last entry that says so."""
    listed = sorted(islice(problems, MAX_PROBLEMS + 1), key=lambda each: (each.line, each.column))
    if len(listed) > MAX_PROBLEMS:
        last = listed.pop()
        message = f"only {MAX_PROBLEMS} are listed, and there are more"
        listed.append(Problem("too-many", message, "mend these, then try again", "", last.line, last.column))
    return tuple(listed)
