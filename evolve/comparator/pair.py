"""Two valid specs, with what the gates and the diff share about them."""

from functools import cached_property

from evolve.comparator.evidence import Finding, Movement
from evolve.comparator.excerpts import arrow, excerpts
from evolve.comparator.globs.search import PathSearch
from evolve.comparator.proofs.drift import Drift
from evolve.comparator.proofs.guards import Breach, Guards
from evolve.comparator.proofs.implication import Prover
from evolve.comparator.proofs.matching import Matching
from evolve.comparator.proofs.origins import Origins
from evolve.comparator.specfile import ValidSpec
from evolve.spec.paths import Path


class Pair:
    def __init__(self, base: ValidSpec, candidate: ValidSpec) -> None:
        self.base, self.candidate = base, candidate
        self.paths = PathSearch()
        self.breaches: dict[Breach, Finding] = {}
        """Those already put into words."""

    @cached_property
    def matching(self) -> Matching:
        return Matching(self.base.outline.operations, self.candidate.outline.operations)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.base.outline, self.candidate.outline)

    @cached_property
    def guards(self) -> Guards:
        return Guards(self.base.outline, self.candidate.outline, self.matching, self.prover)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.base.outline, self.candidate.outline, self.matching)

    @cached_property
    def drift(self) -> Drift:
        return Drift(self.origins, self.guards, strict=False)

    @cached_property
    def strict_drift(self) -> Drift:
        return Drift(self.origins, self.guards, strict=True)

    def finding(
        self,
        path: Path | None,
        base_path: Path | None,
        message: str = "",
        *,
        before: str | None = None,
        after: str | None = None,
        witness: str | None = None,
        help: str | None = None,
        movement: Movement | None = None,
    ) -> Finding:
        """Something that only one spec has gives None as its path in the other."""
        if not message:
            message = arrow(before or "nothing", after or "nothing")
        short_before, short_after = excerpts(before or "", after or "")
        line, column = (None, None) if path is None else self.candidate.document.locate(path)
        return Finding(
            path=self.base.document.label(base_path or ())
            if path is None
            else self.candidate.document.label(path),
            message=message,
            before=None if before is None else short_before,
            after=None if after is None else short_after,
            witness=witness,
            help=help,
            line=line,
            column=column,
            base_line=self.base.line(base_path),
            movement=movement,
        )

    def setting(
        self,
        path: Path,
        before: float | str | None,
        after: float | str | None,
        shown: tuple[str, str] | None = None,
        help: str | None = None,
    ) -> Finding:
        """A ceiling or a rank that moved."""
        old, new = shown or (_amount(before), _amount(after))
        movement = Movement(".".join(map(str, path)), before, after)
        return self.finding(path, path, before=old, after=new, movement=movement, help=help)


def _amount(value: float | str | None) -> str:
    return "no limit" if value is None else value if isinstance(value, str) else f"{value:,}"
