"""Where else a redacted spec's secret may be. We are never told the secret, so this can only point."""

import re
from collections.abc import Collection

from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL
from evolve.service.copies import recorded_bytes
from evolve.service.home import Home
from evolve.service.queries.revisions import hash_of
from evolve.store.files import CANDIDATE, candidate_file, kept_file

WORD = re.compile(rb"[\w+~-]{6,}")
"""Long enough to be a password, or a part of a token or of a URL."""


def sharing_words(home: Home, loop: Loop, content: bytes, removed: Collection[str]) -> list[str]:
    """The stored specs that have a word of `content` which the installed spec does without."""
    with home.database.reading() as stream:
        installed = recorded_bytes(home, stream, loop) if loop.installed else None
        specs = [
            (event.candidate, candidate_file(loop.id, event.candidate, CANDIDATE), event.fact.spec_hash)
            for event in stream.history(loop.id, (ev.Proposed,))
            if event.candidate and isinstance(event.fact, ev.Proposed)
        ]
        original = hash_of(stream, loop, ORIGINAL)
    kept = {path.name for path in (home.root / kept_file(loop.id, "")).glob("*")}
    for spec_hash in sorted(kept.difference(loop.state.fixtures.values())):
        specs.append(
            (ORIGINAL if spec_hash == original else spec_hash, kept_file(loop.id, spec_hash), spec_hash)
        )

    suspect = set(WORD.findall(content)).difference(WORD.findall(installed or b""))
    return [
        name
        for name, file, spec_hash in (specs if suspect else ())
        if file not in removed
        and not suspect.isdisjoint(WORD.findall(home.files.read_intact(file, spec_hash) or b""))
    ]
