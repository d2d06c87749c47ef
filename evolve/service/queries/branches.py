"""Every loop that a git branch changes, judged in one go."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec.structs import asdict, replace

from evolve.analysis.fixtures import Fixture
from evolve.comparator.evidence import Evidence, Finding, GateResult
from evolve.hashing import digest
from evolve.repository.changes import changed_loops
from evolve.repository.matching import Match
from evolve.service.queries.catalogue import DUPLICATE_ID, LOOP_DELETED, REPOSITORY_GATES, GateEntry
from evolve.service.queries.checks import Checked, after_waivers, evidence_of, require_known
from evolve.service.records import Record
from evolve.wording import as_unicode, listed

MAX_NAMED_RIVALS = 5


class LoopChecked(Checked, frozen=True, kw_only=True):
    loop_id: str | None
    """None for a new file that is too broken to give one."""
    change: Literal["changed", "new", "deleted"]
    path: str
    """From the top of the repository. For a deleted loop, where it was."""
    base_path: str | None

    @property
    def name(self) -> str:
        return self.loop_id or self.path


class BranchChecked(Record, frozen=True):
    ok: bool
    merge_base: str | None
    loops: list[LoopChecked]
    """Those that fail come first."""
    unused_waivers: tuple[str, ...] = ()


def check(
    ref: str,
    paths: Sequence[str],
    waivers: Sequence[str],
    fixtures: Mapping[str, Sequence[Fixture]],
    *,
    staged: bool = False,
) -> BranchChecked:
    """A waiver is `<gate>` for every loop, or `<loop>:<gate>` for one."""
    gate_ids = [waiver.rpartition(":")[2] for waiver in waivers]
    require_known(gate_ids, besides=(gate.id for gate in REPOSITORY_GATES))
    merge_base, matches = changed_loops(ref, paths, staged=staged)
    loops = sorted((_judged(each, waivers, fixtures) for each in matches), key=lambda loop: loop.ok)
    used = {waiver for loop in loops for gate in loop.waived for waiver in (gate, f"{loop.name}:{gate}")}
    unused = tuple(waiver for waiver in waivers if waiver not in used)
    return BranchChecked(all(loop.ok for loop in loops), merge_base, loops, unused)


def _judged(match: Match, waivers: Sequence[str], fixtures: Mapping[str, Sequence[Fixture]]) -> LoopChecked:
    path = as_unicode(match.file.path)
    name = match.loop_id or path
    evidence = _evidence(match, name, fixtures.get(name, ()))
    checked = after_waivers(evidence, [waiver.removeprefix(f"{name}:") for waiver in waivers])
    return LoopChecked(
        **asdict(replace(checked, unused_waivers=())),
        loop_id=match.loop_id,
        change="deleted" if match.new is None else "new" if match.old is None else "changed",
        path=path,
        base_path=as_unicode(match.old.path) if match.old else None,
    )


def _evidence(match: Match, name: str, fixtures: Sequence[Fixture]) -> Evidence:
    if match.new is None:
        help = f"put it back, or accept that with --waive {name}:{LOOP_DELETED.id}"
        gone = _raised(LOOP_DELETED, "its file is gone, or now has another id", help)
        base_hash = digest(match.file.content)
        return Evidence(base_spec_hash=base_hash, candidate_spec_hash="", summary="deleted", gates=(gone,))
    evidence = evidence_of(match.old.content if match.old else None, match.new.content, fixtures)
    if not match.rivals:
        return evidence
    rivals = listed(map(as_unicode, match.rivals[:MAX_NAMED_RIVALS]))
    help = f"give each loop its own id, or accept a copy with --waive {name}:{DUPLICATE_ID.id}"
    return replace(
        evidence, gates=(_raised(DUPLICATE_ID, f"its id is also in {rivals}", help), *evidence.gates)
    )


def _raised(gate: GateEntry, message: str, help: str) -> GateResult:
    return GateResult(gate.id, gate.severity, gate.summary, (Finding(path="", message=message, help=help),))
