"""The lean form of a candidate: as much of its record as a row in a list needs."""

from typing import Any

from msgspec import defstruct
from msgspec.structs import fields

from evolve.service.records import Record
from evolve.service.records.candidates import CandidateRecord
from evolve.wording import clipped

LONGEST_SUMMARY = 80
LONGEST_REASON = 60

SHARED = (
    *("id", "loop_id", "seq", "status", "stale", "proposer", "created_at", "updated_at"),
    *("summary", "reason", "reason_by", "base_score", "candidate_score", "fatal_gates", "required_waivers"),
    *("successor", "outdated", "untried_fixtures", "withdrawn", "adopted", "imported"),
    *("redacted", "base_redacted", "interrupted", "damaged", "verdict_lapsed"),
)
"""Their types and defaults are those of `CandidateRecord`. A struct cannot inherit only some fields."""

_Shared: Any = defstruct(
    "_Shared",
    [(each.name, each.type, each.default) for each in fields(CandidateRecord) if each.name in SHARED],
    bases=(Record,),
    kw_only=True,
)


class Brief(_Shared):  # type: ignore[misc]
    """A candidate with its summary and reason cut short, and `reasonBy` only if that is not the proposer."""

    takes_back: bool = False


def brief(record: CandidateRecord) -> Brief:
    shortened = {
        "summary": clipped(record.summary, LONGEST_SUMMARY),
        "reason": record.reason and clipped(record.reason, LONGEST_REASON),
        "reason_by": None if record.reason_by == record.proposer else record.reason_by,
    }
    return Brief(
        **{name: getattr(record, name) for name in SHARED} | shortened, takes_back=bool(record.undoes)
    )
