"""One file, and all that follows from its bytes alone."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from evolve.analysis.facts import Facts
from evolve.hashing import digest
from evolve.spec.caching import cached_by_file
from evolve.spec.document import Document, read_spec
from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path
from evolve.spec.problems import Problem

if TYPE_CHECKING:
    from evolve.comparator.normal.outline import Outline


class ValidSpec:
    """A file that validates. Its facts are worked out only when a gate asks."""

    def __init__(self, spec: LoopSpec, document: Document) -> None:
        self.spec = spec
        self.document = document
        self.facts = Facts(spec)
        self.outlines: dict[str, Outline] = {}
        """By target, once it has been a base."""

    def states(self, path: Path) -> bool:
        """Whether the file has this key, and does not leave it to a default."""
        return self.document.tree.nearest(path)[1] == len(path)

    def warning(self, code: str, path: Path, message: str, help: str) -> Problem:
        return Problem(code, message, help, self.document.label(path), *self.document.locate(path))


class SpecFile:
    """Valid or not."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self.hash = digest(content)
        self.document = read_spec(content)
        spec = self.document.spec
        self.valid = ValidSpec(spec, self.document) if spec else None

    @cached_property
    def lines(self) -> list[str]:
        return re.split(r"\r\n|\n|\r", self._content.decode("utf-8-sig", errors="replace"))

    def stated(self, *keys: str) -> str | None:
        """The text at these keys, which even an invalid file may give."""
        node, depth = self.document.tree.nearest(keys)
        return node.value if depth == len(keys) and isinstance(node.value, str) and node.value else None


read_file = cached_by_file(SpecFile)
