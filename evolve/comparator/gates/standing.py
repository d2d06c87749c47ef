"""How the spec stands as a whole: its score, what it needs of a runtime, its recipe and its past."""

from collections.abc import Iterator

from msgspec.structs import replace

from evolve.analysis.capabilities import TARGETS, Support, support
from evolve.comparator.case import Case
from evolve.comparator.evidence import Finding, Movement
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.pair import Pair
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
_SCORE_PATHS = {"termination safety": "terminate", "caps": "caps", "observability": "observe"}


def _score(pair: Pair) -> Iterator[Finding]:
    old, new = pair.base.facts.score, pair.candidate.facts.score
    if new.total < old.total:
        lost = [(a, b) for a, b in zip(old.parts, new.parts, strict=True) if b.points < a.points]
        parts = ", ".join(f"{a.name} {a.points:.3g} → {b.points:.3g}" for a, b in lost)
        path = (_SCORE_PATHS.get(lost[0][0].name, "body"),)
        yield Finding(
            path="score",
            message=f"{old.total} → {new.total} ({parts})",
            before=str(old.total),
            after=str(new.total),
            line=pair.candidate.line(path),
            base_line=pair.base.line(path),
            movement=Movement("score", old.total, new.total),
        )


def _capabilities(pair: Pair) -> Iterator[Finding]:
    used = pair.candidate.facts.capabilities
    for capability in sorted(used - pair.base.facts.capabilities):
        if lacking := [target for target in TARGETS if support(capability, target) < Support.ENFORCED]:
            message = f"now uses `{capability}`, which is not enforced on {', '.join(lacking)}"
            yield pair.finding(_first_use(pair.candidate.spec, capability), None, message, after=capability)
    before, after = pair.base.spec.target.runtime, pair.candidate.spec.target.runtime
    if before != after and (
        weaker := sorted(each for each in used if support(each, after) < support(each, before))
    ):
        path = ("target", "runtime")
        witness = f"`{after}` enforces less of {', '.join(weaker)}"
        movement = Movement("target.runtime", before, after)
        yield pair.finding(path, path, before=before, after=after, witness=witness, movement=movement)


def _first_use(spec: LoopSpec, capability: str) -> Path:
    by_step = (placed.path for placed in steps(spec) if placed.step.kind == _STEP_KINDS.get(capability))
    return next(by_step, _CAPABILITY_PATHS.get(capability, ("body",)))


def _recipe(pair: Pair) -> Iterator[Finding]:
    before, after = pair.base.facts.recipe, pair.candidate.facts.recipe
    if before is not None and after != before:
        path = ("provenance", "recipe")
        yield pair.finding(path if after else None, path, before=before, after=after or "no recipe")


def _unfinished(case: Case) -> Iterator[Finding]:
    comparison, runs = case.comparison, case.runs.unfinished
    if runs is None:
        if case.runs.total_runs and comparison.resume_risk:
            yield Finding(path="runs", message="could not tell whether any run is unfinished")
        return
    groups = []
    if runs.resumable:
        groups.append((comparison.breaks_resuming, f"{counted(runs.resumable, 'run')} can still resume"))
    if runs.mid_iteration:
        groups.append(
            (comparison.breaks_replay, f"{counted(runs.mid_iteration, 'run')} stopped in mid-iteration")
        )
    for findings, witness in groups:
        for finding in findings:
            yield replace(
                finding, witness=witness, help="let those runs end, or stop them, and propose again"
            )


def _base_problems(case: Case) -> Iterator[Finding]:
    base = case.comparison.base
    if base is None and not case.alone:
        yield Finding(path="", message="there is no copy of the installed spec to compare with")
    for each in base.document.problems if base else ():
        yield Finding(path=each.path, message=f"in the installed spec, {each.message}", base_line=each.line)


SCORE_REGRESSION = Gate(
    "score-regression",
    "waiver-required",
    "the score is lower",
    comparing(_score),
    explanation="The toolchain's score, out of 100, weighs termination safety, caps, observability, "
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
    "with that type. A run that stopped in mid-iteration replays the body by position, so its effects must "
    "stay the same, prompts included. Activation checks this again; if it holds only then, propose afresh.",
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
