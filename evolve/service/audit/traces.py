"""Where a spec that is to be redacted has left traces in the store."""

import re
from collections.abc import Collection, Mapping

from evolve.host.history import RECORD
from evolve.lifecycle import events as ev
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import ORIGINAL
from evolve.service.copies import copies_of, recorded_bytes
from evolve.service.home import Home
from evolve.service.inspection import find_candidate
from evolve.service.queries.revisions import hash_of
from evolve.store.files import BASE, CANDIDATE, EVIDENCE, candidate_file, kept_file
from evolve.store.stream import Stream

WORD = re.compile(rb"(?!\d{1,9}\b)[\w+~-]{6,}")
"""Long enough to be a password, or a part of a token or of a URL, and not just a number such as a cap."""


def files_of(
    home: Home, stream: Stream, loop_id: str, holders: Mapping[str, bool], needed: set[str]
) -> list[str]:
    """The files that hold or quote it. `holders` says of each candidate whether the spec is only its base.

    Any other holder's base goes too, unless it is the last intact copy of one of the `needed` hashes.
    """
    files: set[str] = set()
    for holder, is_base in holders.items():
        names = [BASE, EVIDENCE] if is_base else [BASE, CANDIDATE, EVIDENCE]
        names += [RECORD] if (home.root / candidate_file(loop_id, holder, RECORD)).exists() else []
        files |= {candidate_file(loop_id, holder, name) for name in names}

    own = (find_candidate(stream, loop_id, name) for name, is_base in holders.items() if not is_base)
    for base_hash, holder in {each.proposal.base_hash: each.id for each in own}.items():
        others = (name for name in copies_of(stream, loop_id, base_hash) if name not in files)
        if base_hash in needed and all(home.files.read_intact(name, base_hash) is None for name in others):
            files.remove(candidate_file(loop_id, holder, BASE))
    return sorted(files)


def sharing_words(home: Home, loop: Loop, content: bytes, removed: Collection[str]) -> list[str]:
    """The stored specs that have a word of `content` which the installed spec does without.

    We are never told the secret, so this can only point.
    """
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
