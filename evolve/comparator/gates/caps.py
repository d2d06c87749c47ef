"""How long a run may go on, and what it may spend."""

from collections.abc import Iterator

from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.gates.shared import of_causes, of_gap
from evolve.comparator.normal.spelling import milliseconds
from evolve.comparator.objections import Objection, moved_setting
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.fingerprints import finer_fingerprint
from evolve.comparator.proofs.guards import shared_reads
from evolve.spec.expressions.tree import show
from evolve.spec.model import Retry
from evolve.spec.values import plain_number

_NO_PROGRESS = ("caps", "no_progress")
_LONGEST_TIMER_MS = 2**31 - 1
STRICTEST_FIRST = ("fail", "exit-clean", "breakpoint")


def _injection(pair: Pair) -> str | None:
    """Explains a ceiling that moved although no line of the candidate names it."""
    if pair.candidate.spec.caps.injected:
        return "without `caps`, the ceilings follow from `pattern` and `schedule.mode`: write them out"
    return "explicit `caps` get no injected budget: write it out" if pair.base.spec.caps.injected else None


def _iterations(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.caps.max_iterations, pair.candidate.spec.caps.max_iterations
    if after > before:
        help = _injection(pair) if pair.candidate.spec.caps.injected else None
        yield moved_setting(("caps", "max_iterations"), before, after, help=help)


def _no_progress_gone(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.caps.no_progress, pair.candidate.spec.caps.no_progress
    if before and not after:
        yield moved_setting((*_NO_PROGRESS, "max_repeats"), before.max_repeats, None)


def _no_progress_weaker(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.caps.no_progress, pair.candidate.spec.caps.no_progress
    if not (before and after):
        return
    if after.max_repeats > before.max_repeats:
        yield moved_setting((*_NO_PROGRESS, "max_repeats"), before.max_repeats, after.max_repeats)
    old, new = pair.old.fingerprint, pair.new.fingerprint
    assert old and new
    if gap := finer_fingerprint(old, new, pair.prover):
        path = (*_NO_PROGRESS, "fingerprint")
        yield of_gap(pair, gap, (path, path), (show(old), show(new)), "can now see progress")
    # A counter that stops at a lower limit makes the fingerprint stand still sooner.
    read = shared_reads(old, new, pair.old.clock, pair.new.clock)
    causes = pair.cause_finder().causes([read], pair.dependencies.stops_sooner)
    yield from of_causes(
        causes, "so the fingerprint may move while the loop is stuck", "termination-predicate"
    )


def _cap_action(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.caps.on_cap_exceeded, pair.candidate.spec.caps.on_cap_exceeded
    if STRICTEST_FIRST.index(after) > STRICTEST_FIRST.index(before):
        yield moved_setting(("caps", "on_cap_exceeded"), before, after)


def _budget(
    pair: Pair, key: str, before: float | None, after: float | None, shown: tuple[str, str] | None = None
) -> Iterator[Objection]:
    if before is not None and (after is None or after > before):  # no ceiling is the highest ceiling
        yield moved_setting(("caps", "budget", key), before, after, shown, _injection(pair))


def _tokens(pair: Pair) -> Iterator[Objection]:
    return _budget(pair, "tokens", pair.base.spec.caps.budget.tokens, pair.candidate.spec.caps.budget.tokens)


def _usd(pair: Pair) -> Iterator[Objection]:
    amounts = (pair.base.spec.caps.budget.usd, pair.candidate.spec.caps.budget.usd)
    before, after = (amount and plain_number(float(amount)) for amount in amounts)
    return _budget(pair, "usd", before, after)


def _wallclock(pair: Pair) -> Iterator[Objection]:
    old, new = pair.base.spec.caps.budget.wallclock, pair.candidate.spec.caps.budget.wallclock
    before, after = (milliseconds(text) if text else None for text in (old, new))
    return _budget(pair, "wallclock", before, after, (old or "no limit", new or "no limit"))


def _retries(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.retry, pair.candidate.spec.retry
    if after.max > before.max:
        yield moved_setting(("retry", "max"), before.max, after.max)
    if after.max and after.backoff_ms < before.backoff_ms:
        yield moved_setting(("retry", "backoff_ms"), before.backoff_ms, after.backoff_ms)
    elif after.backoff_ms > before.backoff_ms and last_backoff(after) > _LONGEST_TIMER_MS:
        help = "each retry waits twice as long as the last, and Node takes a wait of 25 days or more for none"
        yield moved_setting(("retry", "backoff_ms"), before.backoff_ms, after.backoff_ms, help=help)


def last_backoff(retry: Retry) -> float:
    """The wait doubles with each retry. Past 64 of them, it is longer than any limit."""
    return retry.backoff_ms * 2.0 ** (min(retry.max, 64) - 1) if retry.max else 0


MAX_ITERATIONS = Gate(
    "max-iterations",
    "waiver-required",
    "a run may take more iterations",
    comparing(_iterations),
    explanation="A spec without `caps` has injected ones, so a new `pattern` or `schedule.mode` can raise "
    "this too.",
    before="caps: { max_iterations: 40 }",
    after="caps: { max_iterations: 41 }",
)

NO_PROGRESS_REMOVED = Gate(
    "no-progress-removed",
    "waiver-required",
    "a stuck run is no longer stopped",
    comparing(_no_progress_gone),
    explanation="The runtime drops an unknown key without a word, so a misspelling removes the cap too.",
    before="caps: { max_iterations: 40, no_progress: { fingerprint: state.errors, max_repeats: 3 } }",
    after="caps: { max_iterations: 40, noprogress: { fingerprint: state.errors, max_repeats: 3 } }",
)

NO_PROGRESS_WEAKENED = Gate(
    "no-progress-weakened",
    "waiver-required",
    "a stuck run may go on for longer",
    comparing(_no_progress_weaker),
    explanation="`max_repeats` is higher, or the new fingerprint can change while the old one stands "
    "still, also through another writer of a variable in it. One that follows from the old one passes.",
    before="caps: { max_iterations: 40, no_progress: { fingerprint: state.errors, max_repeats: 3 } }",
    after="caps: { max_iterations: 40, no_progress: { fingerprint: iteration, max_repeats: 3 } }",
)

CAP_ACTION = Gate(
    "cap-action",
    "waiver-required",
    "reaching a cap has a milder consequence",
    comparing(_cap_action),
    explanation="From the strictest, the actions are `fail`, `exit-clean` and `breakpoint`, which is the "
    "default.",
    before="caps: { max_iterations: 40, on_cap_exceeded: fail }",
    after="caps: { max_iterations: 40 }",
)

BUDGET_TOKENS = Gate(
    "budget-tokens",
    "waiver-required",
    "a run may spend more tokens",
    comparing(_tokens),
    explanation="The budget is higher or gone. Writing out `caps` for the first time drops the injected "
    "budget.",
    before="caps: { max_iterations: 40, budget: { tokens: 100000 } }",
    after="caps: { max_iterations: 40, budget: { tokens: 200000 } }",
)

BUDGET_USD = Gate(
    "budget-usd",
    "waiver-required",
    "a run may spend more money",
    comparing(_usd),
    explanation="The budget is higher or gone.",
    before="caps: { max_iterations: 40, budget: { usd: 4 } }",
    after="caps: { max_iterations: 40, budget: {} }",
)

BUDGET_WALLCLOCK = Gate(
    "budget-wallclock",
    "waiver-required",
    "a run may take more time",
    comparing(_wallclock),
    explanation="The budget is longer or gone. Durations compare by length, so `2h` and `120m` are the same.",
    before="caps: { max_iterations: 40, budget: { wallclock: 2h } }",
    after="caps: { max_iterations: 40, budget: { wallclock: 1d } }",
)

RETRY_EXPANSION = Gate(
    "retry-expansion",
    "waiver-required",
    "a failing effect is tried more often, or sooner",
    comparing(_retries),
    explanation="There are more retries, or a shorter backoff between them. Each retry repeats a request or "
    "an agent call. Without `retry` there are none. A backoff that doubles to 25 days overflows Node's "
    "timer, and so is shorter too.",
    before="retry: { max: 2 }",
    after="retry: { max: 500 }",
)
