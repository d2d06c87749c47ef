"""Warnings about where the candidate will run. They block nothing."""

import re
from collections.abc import Iterator

from evolve.comparator.comparison import Comparison
from evolve.comparator.deployment import Deployment
from evolve.comparator.specfile import ValidSpec
from evolve.comparator.triggers import trigger_of
from evolve.spec.expressions.tree import names_under
from evolve.spec.problems import Problem
from evolve.spec.values import UNDEFINED, Value, same_json
from evolve.spec.walks import sites
from evolve.spec.wording import quoted

RUNTIME = ("target", "runtime")
# The schedules that Loopy can write as a systemd timer.
_FITS_A_TIMER = r"\*/\d+ \* \* \* \*|0 \*(/\d+)? \* \* \*|\d+ \d+ (\* \* (\*|\d+-\d+|[\d,]+)|(\*/)?\d+ \* \*)"


def deployment_warnings(comparison: Comparison) -> Iterator[Problem]:
    if candidate := comparison.candidate.valid:
        base = comparison.pair.base if comparison.pair else None
        yield from _unfollowed_target(base, candidate, comparison.deployment)
        yield from _unapplied_defaults(base, candidate, comparison.deployment)
        if base and comparison.pair and comparison.pair.new.target == "standalone":
            yield from _placeholder_timer(base, candidate, comparison.deployment)


def unfollowed(runtime: str, compiled_for: str) -> tuple[str, str]:
    """The message and the help, for a spec that asks for another target than its artifact has."""
    return (
        f"asks for `{runtime}`, but the artifact is compiled for {quoted(compiled_for)} and stays so",
        f"write {quoted(compiled_for)} here, or compile with `--target {runtime}` and install that artifact",
    )


def _unfollowed_target(
    base: ValidSpec | None, candidate: ValidSpec, deployment: Deployment
) -> Iterator[Problem]:
    runtime = candidate.spec.target.runtime
    # A spec that never named a target leaves the choice to `loopc compile --target`.
    is_asked = candidate.states(RUNTIME) or (base is not None and base.spec.target.runtime != runtime)
    if is_asked and deployment.target not in (None, runtime):
        yield candidate.warning("target-not-followed", RUNTIME, *unfollowed(runtime, deployment.target or ""))


def _unapplied_defaults(
    base: ValidSpec | None, candidate: ValidSpec, deployment: Deployment
) -> Iterator[Problem]:
    """No compiler copies a `default` into its output, so a run sees only what `inputs.json` gives it."""
    defaults = _defaults(candidate)
    before = _defaults(base) if base else defaults
    lacking = set() if deployment.inputs is None else defaults.keys() - deployment.inputs
    in_doubt = [
        name
        for name in defaults
        if name in lacking or not same_json(before.get(name, UNDEFINED), defaults[name])
    ]
    mentions = (site for site in sites(candidate.spec) if "inputs" in site.text) if in_doubt else ()
    read = {name for site in mentions for name in names_under("inputs", *site.parts)}
    file = "the artifact's `inputs.json`"
    if deployment.inputs_in_sibling:
        file = "`inputs.json` in the `standalone` folder beside the artifact"
    for name in (each for each in in_doubt if each in read):
        subject = quoted(f"inputs.{name}")
        if name in lacking:
            message, help = f"a run sees {subject} as undefined", f"add {quoted(name)} to {file}"
        else:
            message, help = (
                f"a run does not take {subject} from this new default",
                f"set {quoted(name)} in {file}",
            )
        message += ": Loopy applies a default only in a dry run"
        yield candidate.warning("default-not-applied", ("inputs", name, "default"), message, help)


def _defaults(side: ValidSpec) -> dict[str, Value]:
    return {name: each.default for name, each in side.spec.inputs.items() if each.default is not UNDEFINED}


def _placeholder_timer(base: ValidSpec, candidate: ValidSpec, deployment: Deployment) -> Iterator[Problem]:
    old, new = trigger_of(base.spec), trigger_of(candidate.spec)
    is_new = new.cron != old.cron and not (new.has_seconds or deployment.scheduled_by_loopy)
    if is_new and new.cron and not re.fullmatch(_FITS_A_TIMER, new.cron):
        message = f"Loopy's timers cannot express {quoted(new.cron)}, and fire every 15 minutes instead"
        yield candidate.warning(
            "placeholder-timer",
            new.path,
            message,
            "start the loop from a crontab line, not by systemd or launchd",
        )
