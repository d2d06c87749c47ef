"""What to install so that the host starts a loop through `exec`. Loopy's own triggers go round it."""

import os
import sys
from collections.abc import Sequence

from evolve.assets import asset_folder
from evolve.errors import LoopydError, Refused
from evolve.host.artifact import Artifact
from evolve.host.output import runner_of
from evolve.host.processes import find_program
from evolve.host.triggers import CronJob, crontab_line, service_unit, timer_unit
from evolve.lifecycle.decide.candidates import no_copy
from evolve.lifecycle.loop import Loop
from evolve.service.copies import recorded_bytes
from evolve.service.home import HOME_VARIABLE, Home
from evolve.service.inspection import inspect, unknown_loop
from evolve.service.records import Record
from evolve.spec.cadence import host_cron
from evolve.spec.document import read_spec

GUARD = "loopyd-guard"
"""Our second name. Loopy's operator is called `loopyd` too."""
PROGRAMS = ("node", "loopc", "claude", "codex", "opencode", "agy", "cursor-agent", "pi")
"""What runs and rebuilds may start: the runtime, the compiler and the agent harnesses."""
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


class HostTrigger(Record, frozen=True, kw_only=True):
    loop_id: str
    cron: str
    crontab: str | None
    """None where it starts several times a minute, which cron cannot do."""
    service: str
    timer: str


def trigger(home: Home, loop_id: str, command: Sequence[str] = ()) -> HostTrigger:
    """For the recorded revision. `command` replaces the one that the target is started with."""
    with home.database.reading() as stream:
        loop = inspect(home, stream, loop_id)
        source = recorded_bytes(home, stream, loop)
    if not loop.installed:
        raise unknown_loop(loop_id)
    if source is None:
        raise no_copy(loop.revision.spec_hash)
    if loop.scheduled_by_loopy:
        message = f"Loopy's scheduler starts `{loop.id}`, so a host trigger would run it twice"
        raise Refused(
            "scheduled-by-loopy", message, hint="`handoff` in Loopy's operator gives it to the host"
        )
    if (cron := _cron_of(loop, source)) is None:
        hint = f"start it with `{GUARD} exec {loop.id} -- <command>`"
        raise Refused("manual", f"`{loop.id}` has no schedule: its `schedule.mode` is `manual`", hint=hint)
    return _host_trigger(home, loop, cron, command)


def trigger_notices(home: Home, loop: Loop, source: bytes, *, installing: bool = False) -> list[str]:
    """What to do about the trigger at install, or after a change that moved the schedule to `source`'s."""
    try:
        cron = _cron_of(loop, source)
        if cron is None:
            return [] if installing else [f"`{loop.id}` is now manual: {_how_it_stops(loop)}"]
        if loop.scheduled_by_loopy:
            return []
        line = _host_trigger(home, loop, cron, ()).crontab
    except LoopydError as error:
        return [f"{error.message}: {error.hint}"]
    replaced = "Loopy's triggers in schedule/, which go round loopyd" if installing else "the old one"
    lead = "to start it on schedule" if installing else "the schedule changed"
    path = loop.revision.path
    units = f"the systemd units from `{GUARD} trigger {loop.id}`"
    if line is None:
        return [f"{lead}: install {units}, in place of {replaced}"]
    if installing and loop.revision.target == "standalone" and not os.path.exists(f"{path}/loop.mjs"):
        lead += f", compile it with `loopc reprint {path}`, and then"
    return [f"{lead}: install {units} or this crontab line, in place of {replaced}", line]


def _cron_of(loop: Loop, source: bytes) -> str | None:
    if (spec := read_spec(source).spec) is None:
        message = f"the schedule of `{loop.id}` is unknown, since its spec is not valid"
        raise Refused("invalid-spec", message, hint="propose a valid one")
    return host_cron(spec)


def _how_it_stops(loop: Loop) -> str:
    if loop.scheduled_by_loopy:
        return "Loopy's scheduler no longer starts it"
    if loop.revision.target == "n8n":
        return "import its workflow into n8n again, or the old trigger keeps starting it"
    return "remove its crontab line or systemd timer, or the host keeps starting it"


def _host_trigger(home: Home, loop: Loop, cron: str, command: Sequence[str]) -> HostTrigger:
    job = CronJob(
        name=loop.id,
        cron=cron,
        environment={HOME_VARIABLE: str(home.root), "PATH": _search_path()},
        argv=(guard_path(), "exec", loop.id, "--", *(command or _step_command(loop, cron))),
        log=f"{loop.revision.path}/loop.log",
    )
    if not all(word.isprintable() for word in (*job.environment.values(), *job.argv, job.log)):
        message = f"no trigger can be written for `{loop.id}`, since a path or word has a control character"
        raise Refused("unprintable-trigger", message, hint="rename it")
    return HostTrigger(
        loop_id=loop.id,
        cron=cron,
        crontab=crontab_line(job),
        service=service_unit(job),
        timer=timer_unit(job),
    )


def _search_path() -> str:
    """The folders of our own PATH that a run needs, in their order, and then the system's."""
    needed = {os.path.dirname(path) for path in map(find_program, PROGRAMS) if path}
    ours = (
        folder
        for folder in map(os.path.abspath, os.get_exec_path())
        if folder in needed or folder in SYSTEM_PATH
    )
    return os.pathsep.join(dict.fromkeys((*ours, *SYSTEM_PATH)))


def _step_command(loop: Loop, cron: str) -> tuple[str, ...]:
    target, path = loop.revision.target, loop.revision.path
    step = (find_program("node") or "node", "loop.mjs", "step")
    if target == "standalone" or os.path.exists(f"{path}/loop.mjs"):
        return step
    if target == "n8n":
        hint = "import its workflow into n8n; only `schedule.mode: cron` gives it a timed trigger there"
        raise Refused("started-by-n8n", f"n8n starts `{loop.id}`, and not the host", hint=hint)
    if runner_of(Artifact(path), target):
        # The runtime keeps its journal in its working folder.
        return ("sh", "-c", 'cd ../standalone && exec "$@"', "sh", *step)
    raise Refused(
        "no-command",
        f"`{loop.id}` is due at `{cron}`, but Loopy gives the target `{target}` no command to start it",
        hint=f"`{GUARD} trigger {loop.id} -- <command>` prints a trigger for yours",
    )


def guard_path() -> str:
    """This very installation: a checkout's script, or the one beside the program that is running."""
    folders = (
        asset_folder("bin"),
        os.path.dirname(os.path.abspath(sys.argv[0])),
        os.path.dirname(sys.executable),
    )
    return find_program(GUARD, folders) or GUARD
