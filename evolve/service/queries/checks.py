"""The comparator with no state root: for CI, and for an agent's own drafts."""

from collections.abc import Iterable, Sequence

from evolve.analysis.fixtures import Fixture
from evolve.comparator.alone import evaluate_alone
from evolve.comparator.deployment import Deployment
from evolve.comparator.evaluate import evaluate
from evolve.comparator.evidence import Evidence
from evolve.comparator.gates.catalogue import GATES
from evolve.errors import BadInput
from evolve.service.queries.reviews import verdict_fields
from evolve.service.records.candidates import Verdict
from evolve.service.spec_files import require_within_limit
from evolve.wording import listed


class Checked(Verdict, frozen=True, kw_only=True):
    ok: bool
    remaining: tuple[str, ...]
    """The gates that are left after the waivers."""
    waived: tuple[str, ...]
    unused_waivers: tuple[str, ...] = ()


def check(
    base: bytes | None, candidate: bytes, waivers: Sequence[str] = (), fixtures: Sequence[Fixture] = ()
) -> Checked:
    require_known(waivers)
    require_within_limit(candidate)
    require_within_limit(base or b"")
    return after_waivers(evidence_of(base, candidate, fixtures), waivers)


def evidence_of(base: bytes | None, candidate: bytes, fixtures: Sequence[Fixture]) -> Evidence:
    """With no base, it validates, verifies and scores the one spec."""
    if base is None:
        return evaluate_alone(candidate, fixtures)
    return evaluate(base, candidate, Deployment(fixtures=fixtures))


def after_waivers(evidence: Evidence, waivers: Sequence[str]) -> Checked:
    waived = tuple(code for code in evidence.codes("waiver-required") if code in waivers)
    remaining = tuple(gate.code for gate in evidence.gates if gate.code not in waived)
    return Checked(
        **verdict_fields(evidence),
        ok=not remaining,
        remaining=remaining,
        waived=waived,
        unused_waivers=tuple(waiver for waiver in waivers if waiver not in waived),
    )


def require_known(gate_ids: Iterable[str], besides: Iterable[str] = ()) -> None:
    known = {*besides, *(gate.id for gate in GATES)}
    if unknown := [gate_id for gate_id in gate_ids if gate_id not in known]:
        raise BadInput(
            "unknown-waiver",
            f"unknown waiver: no gate is called {listed(unknown)}",
            hint="see `loopyd gates`",
        )
