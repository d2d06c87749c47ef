"""One file, and all that follows from its bytes alone."""

from functools import cached_property, lru_cache

from evolve.analysis.facts import Facts
from evolve.comparator.normal.exposure import Use, uses
from evolve.comparator.normal.outline import Outline
from evolve.hashing import digest
from evolve.spec.document import Document, read_spec
from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path
from evolve.spec.problems import Problem

_LARGEST_REMEMBERED = 64 * 1024


class ValidSpec:
    """A valid spec. The costly parts wait until a gate asks."""

    def __init__(self, spec: LoopSpec, document: Document) -> None:
        self.spec = spec
        self.document = document
        self.facts = Facts(spec)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.spec)

    @cached_property
    def env_uses(self) -> dict[Use, Path]:
        return uses(self.spec)

    def warning(self, code: str, path: Path, message: str, help: str) -> Problem:
        return Problem(code, message, help, self.document.label(path), *self.document.locate(path))

    def line(self, path: Path | None) -> int | None:
        return None if path is None else self.document.locate(path)[0]


class SpecFile:
    """A file, valid or not."""

    def __init__(self, content: bytes) -> None:
        self.hash = digest(content)
        self.document = read_spec(content)
        spec = self.document.spec
        self.valid = ValidSpec(spec, self.document) if spec else None

    def stated(self, *keys: str) -> str | None:
        """The text at these keys, which even an invalid file may give."""
        value = self.document.tree.value
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value if isinstance(value, str) and value else None


_remembered = lru_cache(maxsize=16)(SpecFile)


def read_file(content: bytes) -> SpecFile:
    """Remembers a few ordinary files, so that a server reads a base once and its memory stays bounded."""
    return _remembered(content) if len(content) <= _LARGEST_REMEMBERED else SpecFile(content)
