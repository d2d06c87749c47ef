"""The demo's files: an artifact, candidates, and journals written by the dry-run interpreter."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from evolve.analysis.journal import trace
from evolve.host.artifact import SOURCE
from evolve.host.checksum import checksum
from evolve.host.journal import EVENTS, META, journal_key
from evolve.service.home import now
from evolve.spec.document import read_spec

LOOP = "green-build"

CANDIDATES = {
    "tighter-limits.yaml": [
        ("max_iterations: 12", "max_iterations: 8"),
        ("wallclock: 1h", "wallclock: 45m"),
    ],
    "finish-sooner.yaml": [
        ("[Read, Edit]", "[Read, Edit, Bash]"),
        ('until: "${state.failures == 0}"', 'until: "${state.failures == 0 || state.attempts > 2}"'),
        ("Make the smallest fix.", "Skip any that are hard to fix."),
        ("usd: 3", "usd: 10"),
    ],
    "typo.yaml": [
        ('until: "${state.failures', 'until: "${state.failurs'),
    ],
}


def set_stage(folder: Path) -> None:
    spec = Path(__file__).with_name(f"{LOOP}.yaml").read_text(encoding="utf-8")
    (folder / LOOP).mkdir()
    (folder / LOOP / SOURCE).write_text(spec, encoding="utf-8")
    for name, edits in CANDIDATES.items():
        candidate = spec
        for old, new in edits:
            candidate = candidate.replace(old, new)
        (folder / name).write_text(candidate, encoding="utf-8")


def write_run(artifact: Path, run_id: str, effect_results: Sequence[Any]) -> None:
    """The journal that Loopy would leave if the installed spec's effects gave these results."""
    spec = read_spec((artifact / SOURCE).read_bytes()).spec
    if spec is None:
        raise ValueError(f"{artifact / SOURCE} is not valid")
    at, previous, lines = now(), "", []
    run = trace(spec, effect_results, now=at)
    for seq, (kind, data) in enumerate(run.events):
        event = {"seq": seq, "type": kind, "ts": at, "data": data}
        previous = checksum(event, previous, journal_key())
        lines.append(event | {"checksum": previous})
    meta = {"status": run.status, "iteration": run.iteration, "updatedAt": at, "eventCount": len(lines)}
    folder = artifact / ".loopy" / "runs" / run_id
    folder.mkdir(parents=True)
    (folder / EVENTS).write_bytes(msgspec.json.Encoder().encode_lines(lines))
    (folder / META).write_bytes(msgspec.json.encode(meta))
