"""What a loop shows to the outside: artifact globs and notification channels."""

import re
from collections.abc import Iterator

from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path
from evolve.spec.problems import Remark
from evolve.spec.wording import quoted

_INSIDE = "write a path inside the loop's folder, such as `reports/*.md`"
_REPORTS_ONLY = "include only reports and data, such as `.md` and `.json` files"


def artifacts(spec: LoopSpec) -> Iterator[Remark]:
    if spec.artifacts is None:
        return
    for key, globs in (("include", spec.artifacts.include), ("exclude", spec.artifacts.exclude)):
        for index, glob in enumerate(globs):
            code, path = f"unsafe-artifact-{key}", ("artifacts", key, index)
            if fault := _escape(glob):
                yield Remark(code, path, f"{quoted(glob)} {fault}", _INSIDE)
            elif key == "include" and (fault := _sensitive(glob.lower())):
                yield Remark(code, path, f"{quoted(glob)} would expose {fault}", _REPORTS_ONLY)
    yield from _repeats("duplicate-artifact-include", ("artifacts", "include"), spec.artifacts.include)


def _escape(glob: str) -> str | None:
    if any(character in "\\\x7f" or character < " " for character in set(glob)):
        return "has a backslash or a control character"
    if glob[0] in "/~" or (glob[1:2] == ":" and glob[0].isascii() and glob[0].isalpha()):
        return "is not a relative path"
    return "has a `.` or `..` segment" if {".", ".."} & set(glob.split("/")) else None


def _sensitive(glob: str) -> str | None:
    segments = glob.split("/")
    if any(segment.startswith(".env") for segment in segments):
        return "an environment file"
    if ".git" in segments or "node_modules" in segments:
        return "`.git` or `node_modules`"
    if any(
        word in segments[-1] for word in ("secret", "credential", "privatekey", "private-key", "private_key")
    ):
        return "a secret"
    if re.search(r"\.(?:html?|xhtml|svg|xml)(?:[*?]|\Z)", glob):
        return "a file that a browser would run"
    return None


def channels(spec: LoopSpec) -> Iterator[Remark]:
    path = ("notify", "channels")
    for index, channel in enumerate(spec.notify.channels):
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", channel):
            # Not quoted: what people put here by mistake is a webhook URL, which is a secret.
            help = "write up to 64 letters, digits, `.`, `_` and `-`, such as `ops`; never a URL"
            yield Remark("unsafe-notify-channel", (*path, index), "this is not the name of a channel", help)
    yield from _repeats("duplicate-notify-channel", path, spec.notify.channels)


def _repeats(code: str, path: Path, entries: tuple[str, ...]) -> Iterator[Remark]:
    seen = set()
    for index, entry in enumerate(entries):
        if entry in seen:
            yield Remark(code, (*path, index), "this entry is already in the list", "remove it")
        seen.add(entry)
