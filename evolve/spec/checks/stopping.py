"""When a loop starts, waits and stops."""

from collections.abc import Iterator

from evolve.spec.cron import parse_cron
from evolve.spec.durations import duration_ms
from evolve.spec.model import NO_TERMINATE, LoopSpec, SleepStep
from evolve.spec.paths import Path
from evolve.spec.problems import Remark
from evolve.spec.walks import EXIT_PATH, steps
from evolve.spec.wording import quoted

_EXIT_NEEDS = {"shell": "cmd", "http": "request", "agent": "prompt"}
_CRON_HELP = 'write minute, hour, day, month and weekday in numbers, as in `cron: "0 */6 * * 1-5"`'


def termination(spec: LoopSpec) -> Iterator[Remark]:
    terminate = spec.terminate
    if terminate is NO_TERMINATE:
        yield Remark("no-terminate", (), "the loop has no exit", "add `terminate:` with `signal` and `until`")
    if terminate.signal in ("llm-judge", "self-assess") and spec.caps.injected:
        message = f"`{terminate.signal}` is too weak a signal to run without explicit caps"
        yield Remark("weak-signal", ("terminate", "signal"), message, "add `caps:` with `max_iterations`")
    if (action := terminate.on_exit) and not getattr(action, key := _EXIT_NEEDS[action.kind]):
        yield Remark(
            "exit-action",
            EXIT_PATH,
            f"an exit action of kind `{action.kind}` has no `{key}`",
            f"add `{key}:`",
        )


def waits(spec: LoopSpec) -> Iterator[Remark]:
    yield from _duration(spec.caps.budget.wallclock, ("caps", "budget", "wallclock"))
    for placed in steps(spec):
        if isinstance(step := placed.step, SleepStep):
            if (step.duration is None) == (step.until is None):
                help = "write either `for: 5m` or `until:` with a condition"
                yield Remark(
                    "sleep-shape", placed.path, "a sleep needs exactly one of `for` and `until`", help
                )
            yield from _duration(step.duration, (*placed.path, "for"))


def _duration(text: str | None, path: Path) -> Iterator[Remark]:
    if text is None:
        return
    try:
        duration_ms(text)
    except ValueError as error:
        help = "write one number and `ms`, `s`, `m`, `h` or `d`, as in `90m`, up to `36500d`"
        yield Remark("bad-duration", path, f"{quoted(text)} {error}", help)


def schedule(spec: LoopSpec) -> Iterator[Remark]:
    path = ("schedule", "cron")
    if spec.schedule.mode == "cron" and spec.schedule.cron is None:
        yield Remark("cron-missing", path, "mode `cron` has no `cron` schedule", _CRON_HELP)
    elif spec.schedule.cron is not None:
        try:
            parse_cron(spec.schedule.cron)
        except ValueError as error:
            yield Remark("bad-cron", path, str(error), _CRON_HELP)
