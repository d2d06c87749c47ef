"""The spec as a whole: its score, what it needs of a runtime, its recipe, and what was there before it."""

from collections.abc import Iterator
from functools import reduce
from itertools import chain

from msgspec.structs import replace

from evolve.analysis.capabilities import TARGETS, Support, support
from evolve.comparator.comparison import Comparison
from evolve.comparator.evidence import Finding, Movement
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.locating import finding_of
from evolve.comparator.objections import Objection
from evolve.comparator.pair import Pair
from evolve.comparator.specfile import ValidSpec
from evolve.spec.model import LoopSpec
from evolve.spec.paths import Path
from evolve.spec.walks import HOOK_PATH, steps
from evolve.wording import counted

_STEP_KINDS = {"breakpoints": "breakpoint", "durable-sleep": "sleep", "http-native": "http"}
_CAPABILITY_PATHS: dict[str, Path] = {
    "no-progress": ("caps", "no_progress"),
    "token-budget": ("caps", "budget", "tokens"),
    "usd-budget": ("caps", "budget", "usd"),
    "wallclock-budget": ("caps", "budget", "wallclock"),
    "breakpoints": ("gates",),
    "schedule-forever": ("schedule", "mode"),
    "schedule-cron": ("schedule", "mode"),
    "artifact-contract": ("artifacts",),
    "completion-observer": HOOK_PATH,
    "notifications": ("notify", "policy"),
}
_SCORED: dict[str, tuple[Path, ...]] = {
    "termination safety": (("terminate", "signal"), ("terminate", "until")),
    "caps": (("caps", "no_progress"), ("caps", "budget"), ("caps",)),
    "observability": (("observe", "trace"), HOOK_PATH, ("notify", "policy"), ("notify", "channels")),
}
"""The keys behind each part of the score."""
_WAYS_ON = (
    "let those runs finish, set one aside with `loopyd retire <loop> <run>`, or approve with "
    "`--retire-runs`: waiving this gate retires the runs that the change would break"
)


def _score(pair: Pair) -> Iterator[Objection]:
    old, new = pair.base.facts.score, pair.candidate.facts.score
    if new.total < old.total:
        lost = [(a, b) for a, b in zip(old.parts, new.parts, strict=True) if b.points < a.points]
        parts = ", ".join(f"{a.name} {a.points:.3g} → {b.points:.3g}" for a, b in lost)
        path = _scored_edit(pair, _SCORED.get(lost[0][0].name, (("body",),)))
        message, movement = f"{old.total} → {new.total} ({parts})", Movement("score", old.total, new.total)
        yield Objection(path, path, message, str(old.total), str(new.total), movement=movement, label="score")


def _scored_edit(pair: Pair, paths: tuple[Path, ...]) -> Path:
    """Of these keys, the first that was deleted, else the first that differs."""

    def value(side: ValidSpec, path: Path) -> object:
        return reduce(getattr, map(str, path), side.spec)

    deleted = (path for path in paths if pair.base.states(path) and not pair.candidate.states(path))
    differing = (path for path in paths if value(pair.base, path) != value(pair.candidate, path))
    return next(chain(deleted, differing), paths[-1])


def _capabilities(pair: Pair) -> Iterator[Objection]:
    used = pair.candidate.facts.capabilities
    for capability in sorted(used - pair.base.facts.capabilities):
        if lacking := [target for target in TARGETS if support(capability, target) < Support.ENFORCED]:
            message = f"now uses `{capability}`, which is not enforced on {', '.join(lacking)}"
            yield Objection(_first_use(pair.candidate.spec, capability), None, message, after=capability)
    before, after = pair.base.spec.target.runtime, pair.candidate.spec.target.runtime
    if after not in (before, pair.deployment.target) and (
        weaker := sorted(each for each in used if support(each, after) < support(each, before))
    ):
        path = ("target", "runtime")
        witness = f"`{after}` enforces less of {', '.join(weaker)}"
        movement = Movement("target.runtime", before, after)
        yield Objection(path, path, before=before, after=after, witness=witness, movement=movement)


def _first_use(spec: LoopSpec, capability: str) -> Path:
    by_step = (placed.path for placed in steps(spec) if placed.step.kind == _STEP_KINDS.get(capability))
    return next(by_step, _CAPABILITY_PATHS.get(capability, ("body",)))


def _recipe(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.facts.recipe, pair.candidate.facts.recipe
    if before is not None and after != before:
        path = ("provenance", "recipe", "name")
        yield Objection(path if after else None, path, before=before, after=after or "no recipe")


def _unfinished(comparison: Comparison) -> Iterator[Finding]:
    risk, runs = comparison.risks[0], comparison.runs.unfinished
    if not (risk and comparison.candidate.valid):
        return
    if runs is None:
        if comparison.runs.total_runs:
            yield Finding(path="runs", message="could not tell whether any run is unfinished", help=_WAYS_ON)
        return
    resumable = f"{counted(runs.resumable, 'run')} can still resume"
    if (resumption := comparison.resumption) is None:
        if risk.strikes(runs):
            message = "could not tell whether the change breaks a run, with no valid spec to compare"
            yield Finding(path="runs", message=message, witness=resumable, help=_WAYS_ON)
        return
    found = [(each, resumable) for each in resumption.to_stored_state] if runs.resumable else []
    if runs.mid_iteration and resumption.to_replay:
        found.append((resumption.to_replay, f"{counted(runs.mid_iteration, 'run')} stopped in mid-iteration"))
    # As findings, so that this gate accounts for no change: it goes away with the runs.
    for each, witness in found:
        yield finding_of(replace(each, witness=witness, help=_WAYS_ON), comparison.candidate, comparison.base)


def _base_problems(comparison: Comparison) -> Iterator[Finding]:
    base = comparison.base
    if base is None:
        yield Finding(path="", message="there is no copy of the installed spec to compare with")
    for each in base.document.problems if base else ():
        yield Finding(path=each.path, message=f"in the installed spec, {each.message}", base_line=each.line)


SCORE_REGRESSION = Gate(
    "score-regression",
    "waiver-required",
    "the score is lower",
    comparing(_score),
    explanation="Loopy's score, out of 100, weighs termination safety, caps, observability, "
    "resumability and determinism. The finding names the parts that fell.",
    before="observe: { trace: journal }",
    after="observe: { trace: none }",
)

CAPABILITY_EXPANSION = Gate(
    "capability-expansion",
    "waiver-required",
    "the loop relies on something that a runtime may not enforce",
    comparing(_capabilities),
    explanation="The candidate uses a capability for the first time that one of the five compile targets "
    "does not enforce, or its `target.runtime` enforces less of what it uses. A first budget or a first "
    "approval counts: it protects less than it seems to on some targets.",
    before="target: { runtime: standalone }",
    after="target: { runtime: n8n }",
)

RECIPE_DETACHED = Gate(
    "recipe-detached",
    "waiver-required",
    "the loop leaves its recipe",
    comparing(_recipe),
    explanation="The recipe's fixtures still apply to this candidate, but would not to the next. A spec "
    "belongs to the recipe in `provenance.recipe.name`, else to the built-in one that shares its id.",
    before='provenance: { recipe: { name: repo-health-doctor, version: "1" } }',
    after="provenance: {}",
)

UNFINISHED_RUNS = Gate(
    "unfinished-runs",
    "waiver-required",
    "the change would break a run that can still resume",
    _unfinished,
    explanation="A run resumes from its stored state, not from `init`. So while one can resume, the "
    "candidate may not read, increment or append to a variable that the installed spec does not declare "
    "with that type, or neither uses nor saves, since the run may be older than its declaration. "
    "A run that stopped in mid-iteration replays the body by position, and the runtime "
    "compares each effect's raw text: a last line end, a header's case, `allowed-tools: []` and `envelope` "
    "all count. Let the runs finish, set one aside with `loopyd retire`, or approve with `--retire-runs`. "
    "Waiving the gate retires the runs that the change would break.",
    before="""\
state: { vars: { errors: { type: int, init: 1 } } }""",
    after="""\
state: { vars: { errors: { type: int, init: 1 }, tries: { type: int, init: 0 } } }
terminate: { signal: oracle, until: state.errors == 0 && state.tries == 0 }""",
)

BASE_INVALID = Gate(
    "base-invalid",
    "waiver-required",
    "nothing could be compared, so any limit may have moved",
    _base_problems,
    explanation="The installed spec does not validate, or no copy of it exists. The fatal gates still apply "
    "to the candidate; read all of it before you waive this one.",
    before="caps: { max_iterations: many }",
    after="caps: { max_iterations: 40 }",
)
