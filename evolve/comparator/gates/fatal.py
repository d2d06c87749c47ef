"""What no waiver lets through."""

from collections.abc import Iterator

from evolve.analysis.recipes import RECIPES
from evolve.comparator.comparison import Comparison
from evolve.comparator.evidence import Finding
from evolve.comparator.gates.gate import Gate
from evolve.comparator.objections import Objection
from evolve.comparator.specfile import ValidSpec
from evolve.spec.paths import Path
from evolve.spec.problems import Problem
from evolve.spec.wording import quoted, suggestion

_RECIPE_PATH = ("provenance", "recipe", "name")


def _problems(comparison: Comparison) -> Iterator[Finding]:
    for each in comparison.candidate.document.problems:
        yield Finding(
            path=each.path, message=each.message, help=each.help or None, line=each.line, column=each.column
        )


def _at(candidate: ValidSpec, path: Path, message: str, help: str, witness: str | None = None) -> Finding:
    line, column = candidate.document.locate(path)
    label = candidate.document.label(path)
    return Finding(path=label, message=message, witness=witness, help=help, line=line, column=column)


def _other_id(comparison: Comparison) -> Iterator[Objection]:
    installed, candidate = comparison.loop_id, comparison.candidate.valid
    if candidate and installed is not None and candidate.spec.id != installed:
        help = "keep the id, or install this spec as a loop of its own"
        yield Objection(("id",), ("id",), before=installed, after=candidate.spec.id, help=help)


def _failures(comparison: Comparison) -> Iterator[Finding]:
    if candidate := comparison.candidate.valid:
        directed = (
            failure for failure, not_fatal_since in comparison.directed_failures if not_fatal_since is None
        )
        for each in (*candidate.facts.baseline.failures, *directed):
            yield _at(candidate, each.path, each.message, each.help, each.witness)


def _failing_fixtures(comparison: Comparison) -> Iterator[Finding]:
    if not (candidate := comparison.candidate.valid):
        return
    if (unknown := _unknown_recipe(candidate, comparison.base_recipe)) and not comparison.alone:
        yield _at(candidate, _RECIPE_PATH, unknown.message, unknown.help)
    for run in comparison.fixture_runs:
        if not run.passed:
            yield Finding(path=f"fixtures[{run.scenario}]", message=run.detail or "fails")


def _unknown_recipe(candidate: ValidSpec, base_recipe: str | None) -> Problem | None:
    recipe = candidate.facts.recipe
    if not recipe or recipe in RECIPES or recipe == base_recipe:
        return None
    message = f"{quoted(recipe)} is not a built-in recipe, so it has no fixtures to replay"
    help = suggestion(recipe, RECIPES, "name a built-in recipe, or leave `provenance.recipe` as it was")
    return candidate.warning("unknown-recipe", _RECIPE_PATH, message, help)


def failure_warnings(comparison: Comparison) -> Iterator[Problem]:
    """What these gates found and let pass."""
    if not (candidate := comparison.candidate.valid):
        return
    if comparison.alone and (unknown := _unknown_recipe(candidate, None)):
        yield unknown
    for failure, not_fatal_since in comparison.directed_failures:
        if not_fatal_since is not None:
            message = f"{failure.message} ({failure.witness}); not fatal, since {not_fatal_since}"
            yield candidate.warning("directed-failure", failure.path, message, failure.help)


CANDIDATE_INVALID = Gate(
    "candidate-invalid",
    "fatal",
    "the candidate is not a valid LoopSpec",
    _problems,
    explanation="The file does not read or validate. Each problem comes with its line, its column and what "
    "to write instead. No other check runs until they are mended.",
    before="caps: { max_iterations: 40 }",
    after='caps: { max_iterations: "40" }',
)

LOOP_ID = Gate(
    "loop-id",
    "fatal",
    "the candidate is another loop",
    _other_id,
    explanation="The id ties a spec to its registry entry, its runs and its history, so it cannot change.",
    before="id: ship-watch",
    after="id: ship-watch-2",
)

VERIFICATION = Gate(
    "verification",
    "fatal",
    "the loop crashes, hangs or does not survive a restart",
    _failures,
    explanation="A dry run in which every effect returns `{}` must end at the exit or at a cap, end the "
    "same way twice, and end the same way when it restarts after every iteration. Directed runs then choose "
    "effect results of the declared types to enter each guarded step, and must pass too. A directed failure "
    "is only a warning if the installed spec fails at the same step in the same way, or if it rests on a "
    "guess, such as the shape of a `json` value.",
    before="""\
body:
  - { id: check, kind: shell, cmd: ./check.sh, save: { errors: $.errors } }""",
    after="""\
body:
  - { id: check, kind: shell, cmd: ./check.sh, save: { errors: $.errors } }
  - id: each
    when: state.errors > 0
    kind: reduce
    over: state.errors # a number, not a list
    body: [{ id: pause, kind: sleep, for: 1s }]""",
)

FIXTURES = Gate(
    "fixtures",
    "fatal",
    "the loop no longer passes its fixtures",
    _failing_fixtures,
    explanation="The candidate must pass the fixtures of its own recipe, those of the installed spec's "
    "recipe, and those that the owner added with `loopyd fixtures add`. Naming an unknown recipe, which "
    "would leave nothing to replay, is fatal unless the installed spec names it too.",
    before='provenance: { recipe: { name: repo-health-doctor, version: "1" } }',
    after='provenance: { recipe: { name: my-own-recipe, version: "1" } }',
)

FATAL_GATES = (CANDIDATE_INVALID, LOOP_ID, VERIFICATION, FIXTURES)
