"""The recorded cases and sample specs under golden/conformance."""

import json
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CONFORMANCE = PROJECT / "golden" / "conformance"


def rows(name):
    with (CONFORMANCE / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def base(name):
    return (CONFORMANCE / "bases" / f"{name}.yaml").read_text(encoding="utf-8")


def edited(text, *edits):
    """Applies (old, new) pairs. An edit that matches nothing would test nothing, so it fails."""
    for old, new in edits:
        assert old in text, f"{old!r} is not in the spec"
        text = text.replace(old, new, 1)
    return text
