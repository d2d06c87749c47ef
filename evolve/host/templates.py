"""The trigger templates in `schedule/`. People fill them in, and Loopy's compiler writes them afresh."""

import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evolve.disk import make_folder, read_file, remove_file
from evolve.hashing import digest
from evolve.host.artifact import REPLACED, SOURCE, keep_beside
from evolve.host.building import reprint


class Templates:
    """Knows the compiler's own text by an empty file in `cache`, named by its hash.

    Any other text may be a person's, so losing the cache costs a needless copy at worst.
    """

    def __init__(self, cache: Path) -> None:
        self._cache = cache

    def unknown(self, artifact: str) -> dict[Path, bytes]:
        return {path: text for path, text in _read(artifact).items() if not self._knows(text)}

    def learn(self, compiler: str, source: bytes, seconds: int) -> None:
        """What the compiler writes for a source that we did not see it compile."""
        if self._knows(source):
            return
        with suppress(OSError, subprocess.SubprocessError), tempfile.TemporaryDirectory() as scratch:
            Path(scratch, SOURCE).write_bytes(source)
            reprint(compiler, scratch, "--target", "standalone", seconds=seconds)
            self._remember([*_read(scratch).values(), source])

    @contextmanager
    def keeping_edits(self, artifact: str, tell: Callable[[str], None]) -> Iterator[None]:
        """Around a rebuild. The copies come first, since we may not outlive it."""
        before = _read(artifact)
        copies = {path: keep_beside(path, text) for path, text in self.unknown(artifact).items()}
        try:
            yield
        finally:
            after = _read(artifact)
            self._remember(text for text in after.values() if text not in before.values())
            for path in [path for path in copies if after.get(path) == before.get(path)]:
                remove_file(copies.pop(path))
            for path, copy in copies.items():
                tell(f"the rebuild replaced `{path}`; the old one is beside it, as `{copy.name}`")

    def _knows(self, text: bytes) -> bool:
        return (self._cache / digest(text)).exists()

    def _remember(self, texts: Iterable[bytes]) -> None:
        with suppress(OSError):
            for text in texts:
                make_folder(self._cache, durable=False)
                (self._cache / digest(text)).touch(0o600)


def _read(artifact: str) -> dict[Path, bytes]:
    files = Path(artifact, "schedule").glob("*")
    templates = (path for path in files if REPLACED not in path.name and path.name != "README.md")
    return {path: text for path in templates if path.is_file() and (text := read_file(path))}
