"""Whether a loop can still start, and get to what it is for."""

from collections.abc import Iterator

from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.normal.operations import EFFECTS, Operation
from evolve.comparator.objections import Objection
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.reach import Reach, most_iterations
from evolve.comparator.triggers import trigger_of
from evolve.spec.expressions.tree import show
from evolve.spec.paths import Path
from evolve.spec.walks import UNTIL_PATH
from evolve.wording import counted

_WALLCLOCK = ("caps", "budget", "wallclock")


def _unreachable(pair: Pair) -> Iterator[Objection]:
    old, new = trigger_of(pair.base.spec), trigger_of(pair.candidate.spec)
    if old.cron != new.cron and old.firings(leap_year=True) and not new.firings(leap_year=True):
        message = f"{old.cron} → {new.cron or new.mode}: nothing starts the loop any more"
        yield Objection(new.path, old.path if new.cron else new.path, message, old.cron, new.cron or new.mode)
    caps = _tighter_caps(pair)
    if caps or _takes_other_paths(pair):
        yield from _out_of_reach(pair, caps)


def _takes_other_paths(pair: Pair) -> bool:
    """`Reach` lets an effect answer anything, so another prompt or command makes no difference to it."""
    matching = pair.matching
    return bool(
        pair.old.until != pair.new.until
        or pair.origins.starts
        or matching.moved
        or any(each.writes for each in (*matching.added, *matching.removed))
        or any(
            (old.when, old.pause, old.written) != (new.when, new.pause, new.written)
            for old, new in pair.affected.pairs
        )
    )


def _out_of_reach(pair: Pair, caps: tuple[Path, ...]) -> Iterator[Objection]:
    guards = [(old.when, new.when) for old, new in pair.affected.pairs]
    edited = {
        each
        for both in (*guards, (pair.old.until, pair.new.until))
        if both[0] != both[1]
        for each in both
        if each
    }
    reach = Reach(pair.new, pair.prover.domain_of, edited)
    olds = {new: pair.matching.predecessor.get(new) for new in reach.blocked if new.kind in EFFECTS}
    lost = {new: old for new, old in olds.items() if old and not pair.is_idle(old, new)}
    if reach.finishes and not lost:
        return
    base_reach = Reach(pair.old, pair.prover.domain_of, edited)
    within = f"within {counted(reach.iterations, 'iteration')}"
    if caps and caps[0][-1] in ("wallclock", "for"):
        within += f" and a wallclock of {pair.candidate.spec.caps.budget.wallclock}"
    if base_reach.finishes and not reach.finishes:
        path = caps[0] if caps and pair.old.until == pair.new.until else UNTIL_PATH
        message = f"`{one_line(show(pair.new.until))}` cannot hold {within}"
        yield Objection(path, _in_base(path), message, also=caps)
    for new, old in lost.items():
        if old not in base_reach.blocked:
            paths = _edited_guard(old, new) or (
                (caps[0], _in_base(caps[0])) if caps else (new.path, old.path)
            )
            yield Objection(*paths, f"{new.name} cannot run {within}", also=caps)


def _edited_guard(old: Operation, new: Operation) -> tuple[Path, Path] | None:
    levels = zip(old.lineage(), new.lineage(), strict=False)
    return next(
        (((*now.path, "when"), (*was.path, "when")) for was, now in levels if was.when != now.when), None
    )


def _in_base(path: Path) -> Path | None:
    """A setting has the same path in both specs. A step may not."""
    return None if path[0] == "body" else path


def _tighter_caps(pair: Pair) -> tuple[Path, ...]:
    """The edits that leave a run fewer iterations, or time for fewer of its sleeps."""
    before, after = pair.base.spec.caps, pair.candidate.spec.caps
    if (most := most_iterations(pair.new)) < most_iterations(pair.old):
        if most == after.max_iterations:
            return (("caps", "max_iterations"),)
        if (cap := after.no_progress) and cap != before.no_progress and most == cap.max_repeats + 1:
            return ("caps", "no_progress", "fingerprint"), ("caps", "no_progress", "max_repeats")
    sleeps = [(pair.matching.predecessor.get(new), new) for new in pair.new.operations if new.pause]
    if not (sleeps and after.budget.wallclock):
        return ()
    longer = [(*new.path, "for") for old, new in sleeps if not old or new.pause > old.pause]
    return (_WALLCLOCK, *longer) if pair.new.wallclock < pair.old.wallclock else tuple(longer)


UNREACHABLE = Gate(
    "unreachable",
    "waiver-required",
    "the loop can no longer finish, run an effect or start",
    comparing(_unreachable),
    explanation="A limit or a condition was tightened until nothing gets past it. The exit or an effect's "
    "`when` cannot hold within the iterations that the caps leave, or the sleeps that fit in the wallclock "
    "budget, whatever the effects answer. Or the schedule never fires, as on 31 February, or is now "
    "`manual`.",
    before="""\
terminate: { signal: oracle, until: state.errors == 0 && iteration >= 3 }
caps: { max_iterations: 40 }""",
    after="""\
terminate: { signal: oracle, until: state.errors == 0 && iteration >= 3 }
caps: { max_iterations: 2 }""",
)
