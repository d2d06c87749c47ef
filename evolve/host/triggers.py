"""Writes a recurring command as a crontab line and as systemd units, each with its own quoting."""

import re
import shlex
from collections.abc import Iterator

from msgspec import Struct

from evolve.spec.cron import Cron, parse_cron

WEEKDAYS = ("Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
HIGHEST = (59, 23, 31, 12, 7)
"""Of each field of a crontab line."""
ESCAPES = {"%": r"\%", "#": r'''"$(printf '\43')"'''}
"""Even in quotes, Vixie's cron ends a command at `%`, and BusyBox's at `#`."""


class CronJob(Struct, frozen=True, kw_only=True):
    name: str
    cron: str
    """Five fields, or six with seconds first."""
    environment: dict[str, str]
    argv: tuple[str, ...]
    log: str
    """For cron, which would mail the output. systemd keeps it in its journal."""


def crontab_line(job: CronJob) -> str | None:
    """None for a job that starts several times a minute, which cron cannot do."""
    if len(parse_cron(job.cron).seconds) > 1:
        return None
    variables = (f"{name}={_for_cron(value)}" for name, value in job.environment.items())
    command = (*variables, *map(_for_cron, job.argv), ">>", _for_cron(job.log), "2>&1")
    return " ".join((*_fields(job.cron), *command))


def _fields(text: str) -> tuple[str, ...]:
    """Spelled so that Vixie's cron and BusyBox's agree.

    The first takes a step only after a range. The second counts `*/2` from 0 even for days and months, and
    fires every day for the weekday 7.
    """
    cron = parse_cron(text)
    minute, hour, day, month, weekday = (
        re.sub(r"(^|,)(\d+)/", rf"\1\2-{highest}/", field)
        for field, highest in zip(text.split()[-5:], HIGHEST, strict=True)
    )
    every_weekday = len(cron.weekdays) == len(WEEKDAYS)
    if cron.either_day and (every_weekday or len(cron.days) == 31):
        day, weekday = "*", "*"
    elif every_weekday:  # Otherwise a day's `*` must stay, since it means that both fields must match.
        day, weekday = day.replace("*/", "1-31/"), "*"
    elif "7" in weekday and not weekday.startswith("*"):
        weekday = ",".join(map(str, sorted(cron.weekdays)))
    return minute, hour, day, month.replace("*/", "1-12/"), weekday


def _for_cron(word: str) -> str:
    """`''` keeps a backslash from escaping what follows it."""
    parts = filter(None, re.split("([%#])", word))
    return "".join(ESCAPES.get(part) or shlex.quote(part).replace("\\", "\\''") for part in parts) or "''"


def service_unit(job: CronJob) -> str:
    # systemd refuses a program whose path needs escaping, but not such an argument.
    argv = ("/usr/bin/env", *job.argv) if re.search(r"""['"\\$]""", job.argv[0]) else job.argv
    return _lines(
        "[Unit]",
        f"Description=One firing of the loop {job.name}",
        "",
        "[Service]",
        "Type=oneshot",
        *(f"Environment={_for_systemd(f'{name}={value}')}" for name, value in job.environment.items()),
        "ExecStart=" + " ".join(_for_systemd(word).replace("$", "$$") for word in argv),
    )


def timer_unit(job: CronJob) -> str:
    return _lines(
        "[Unit]",
        f"Description=The schedule of the loop {job.name}",
        "",
        "[Timer]",
        *(f"OnCalendar={each}" for each in calendar_events(parse_cron(job.cron))),
        "AccuracySec=1s",
        "Persistent=true",
        "",
        "[Install]",
        "WantedBy=timers.target",
    )


def calendar_events(cron: Cron) -> Iterator[str]:
    """systemd wants the weekday and the date both to match, so cron's "either" takes two events."""
    time = f"{_listed(cron.hours, 24)}:{_listed(cron.minutes, 60)}:{_listed(cron.seconds, 60)}"
    months, days = _listed(cron.months, 12), _listed(cron.days, 31)
    weekdays = ",".join(WEEKDAYS[day] for day in sorted(cron.weekdays)) + " "
    if cron.either_day:
        yield f"*-{months}-{days} {time}"
        days = "*"
    yield f"{weekdays if len(cron.weekdays) < 7 else ''}*-{months}-{days} {time}"


def _listed(values: frozenset[int], possible: int) -> str:
    return "*" if len(values) == possible else ",".join(f"{value:02}" for value in sorted(values))


def _for_systemd(word: str) -> str:
    if word == ";":  # Alone, it would start a second command.
        return r"\;"
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return escaped if re.fullmatch(r"[\w@%+=:,./-]+", word) else f'"{escaped}"'


def _lines(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines)
