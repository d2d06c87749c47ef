import json
import os
import re
import shutil
import subprocess

import pytest

from evolve.host.triggers import CronJob, calendar_events, crontab_line, service_unit
from evolve.service.inspection import inspect
from evolve.service.queries.triggers import trigger_notices
from evolve.spec.cadence import cron_for_pause
from evolve.spec.cron import parse_cron
from tests.corpus import base
from tests.world import LOOP, World

AWKWARD = "50% of \\% \\\\ 'it' \"$HOME\" `id`;"


def spec(schedule):
    text = re.sub(r"(?m)^schedule:.*\n", "", base(LOOP))
    return f"{text}schedule: {schedule}\n"


def job(cron="* * * * *", argv=("/bin/true",)):
    return CronJob(name="a", cron=cron, environment={"A": AWKWARD}, argv=argv, log="/dev/stdout")


def as_cron_would(line, busybox=False):
    """Cron gives the shell what stands before the first bare `%`, with each `\\%` as `%`.

    BusyBox's gives it what stands before the first `#`, unchanged.
    """
    command = line.split(" ", 5)[5]
    command = command.split("#")[0] if busybox else re.split(r"(?<!\\)%", command)[0].replace("\\%", "%")
    return subprocess.run(["sh", "-c", command], env={}, capture_output=True, text=True, check=True).stdout


def notices(world, schedule, **options):
    with world.home.database.reading() as stream:
        loop = inspect(world.home, stream, LOOP)
    return trigger_notices(world.home, loop, spec(schedule).encode(), **options)


@pytest.mark.parametrize(
    ("pause", "cron"),
    {
        "5m": "*/5 * * * *",
        "120s": "*/2 * * * *",
        "60m": "0 * * * *",
        "6h": "0 */6 * * *",
        "24h": "0 0 * * *",
        "31d": "0 0 */31 * *",
        **dict.fromkeys(("0s", "30s", "90m", "36h", "32d"), "*/15 * * * *"),
    }.items(),
)
def test_a_pause_gives_the_cadence_that_loopy_writes(pause, cron):
    assert cron_for_pause(pause) == cron


@pytest.mark.parametrize("busybox", [False, True])
@pytest.mark.parametrize("word", [AWKWARD, "#1 \\#a#", ""])
def test_cron_passes_awkward_words_on_unchanged(word, busybox):
    line = crontab_line(job(argv=("/bin/sh", "-c", 'printf "%s|%s" "$A" "$0"', word)))
    assert as_cron_would(line.replace(">> /dev/stdout", ""), busybox) == f"{AWKWARD}|{word}"


@pytest.mark.parametrize(
    ("cron", "fields"),
    [
        ("5/15,7 2/6 * * 1-5/2", "5-59/15,7 2-23/6 * * 1-5/2"),
        ("30 0 3 * * *", "0 3 * * *"),
        ("0 3 * * 7", "0 3 * * 0"),
        ("0 3 1 * 3/2", "0 3 1 * 0,3,5"),
        ("0 3 */2 */3 0-6", "0 3 1-31/2 1-12/3 *"),
        ("0 3 */2 * 1", "0 3 */2 * 1"),
        ("0 3 1 * 1-7", "0 3 * * *"),
    ],
)
def test_a_schedule_is_spelled_as_cron_takes_it(cron, fields):
    assert crontab_line(job(cron)).startswith(f"{fields} A=")


def test_systemd_gets_its_own_quoting():
    unit = service_unit(job(argv=("/o'hara/guard", "$A 5%", ";")))
    assert 'ExecStart=/usr/bin/env "/o\'hara/guard" "$$A 5%%" \\;\n' in unit
    assert r'''Environment="A=50%% of \\%% \\\\ 'it' \"$HOME\" `id`;"''' in unit


@pytest.mark.parametrize(
    ("cron", "events"),
    [
        ("0 */6 * * *", ["*-*-* 00,06,12,18:00:00"]),
        ("*/20 * * * * *", ["*-*-* *:*:00,20,40"]),
        ("30 9 * 2 6-7", ["Sun,Sat *-02-* 09:30:00"]),
        ("0 0 1,15 * 1", ["*-*-01,15 00:00:00", "Mon *-*-* 00:00:00"]),
        ("0 0 */10 * 1", ["Mon *-*-01,11,21,31 00:00:00"]),
    ],
)
def test_a_timer_fires_exactly_when_cron_would(cron, events):
    assert list(calendar_events(parse_cron(cron))) == events


def test_the_printed_line_runs_through_exec_from_any_folder_and_with_no_environment(tmp_path):
    world = World(tmp_path / "100% 'odd' $place")
    folder = world.install(spec=spec('{ mode: cron, cron: "0 */6 * * *" }'))
    line = world.ok("trigger", LOOP, "--only", "crontab", "--", "echo", "--", "fired").out
    assert line.startswith("0 */6 * * * ")
    assert "/loopyd-guard exec ship-watch -- " in line
    as_cron_would(line)
    assert (folder / "loop.log").read_text() == "-- fired\n"
    assert world.types()[-2:] == ["run-started", "run-ended"]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_units(tmp_path):
    world = World(tmp_path / "100% 'odd' $place")
    world.install(spec=spec('{ mode: cron, cron: "5 4 1 * 1-5" }'))
    for part in ("service", "timer"):
        (tmp_path / f"{LOOP}.{part}").write_text(world.ok("trigger", LOOP, "--only", part).out)
    checked = subprocess.run(["systemd-analyze", "verify", tmp_path / f"{LOOP}.timer"], capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")


def test_the_trigger_names_node_and_the_agents_by_their_folders(empty):
    empty.install(spec=spec("{ mode: forever }"))
    for program in ("node/node", "agents/claude"):
        (empty.folder / program).parent.mkdir()
        (empty.folder / program).touch(0o755)
    empty.env["PATH"] = os.pathsep.join(f"{empty.folder}/{name}" for name in ("agents", "unused", "node"))
    line = empty.ok("trigger", LOOP, "--json").json["crontab"]
    assert f" PATH={empty.folder}/agents:{empty.folder}/node:/usr/local/bin:/usr/bin:/bin " in line
    assert f" -- {empty.folder}/node/node loop.mjs step >> " in line


def test_a_schedule_in_seconds_is_for_systemd_alone(empty):
    empty.install(spec=spec('{ mode: cron, cron: "*/20 * * * * *" }'))
    assert "OnCalendar=*-*-* *:*:00,20,40" in empty.ok("trigger", LOOP).out
    assert "several times a minute" in empty.refused("trigger", LOOP, "--only", "crontab")


def test_a_manual_loop_needs_no_trigger_and_one_that_became_manual_must_lose_it(empty):
    empty.install(spec=spec("{ mode: manual }"))
    assert "has no schedule" in empty.refused("trigger", LOOP)
    assert notices(empty, "{ mode: manual }", installing=True) == []
    assert "remove its crontab line" in notices(empty, "{ mode: manual }")[0]
    assert notices(empty, '{ mode: cron, cron: "1 2 * * *" }')[1].startswith("1 2 * * * ")


def test_no_host_trigger_is_advised_beside_loopys_scheduler(empty):
    empty.install(spec=spec("{ mode: forever }"))
    registry = empty.read("registry.json")
    registry["loops"][0]["schedulerAuthority"] = "operator"
    (empty.root / "registry.json").write_text(json.dumps(registry))
    assert "would run it twice" in empty.refused("trigger", LOOP)
    assert notices(empty, "{ mode: watch }") == []


@pytest.mark.parametrize(
    ("target", "advice"), [("n8n", "import its workflow"), ("babysitter", "trigger ship-watch -- <command>")]
)
def test_a_target_that_node_does_not_step_gets_its_own_advice(empty, target, advice):
    empty.install(spec=spec("{ mode: forever }"), target=target)
    assert advice in empty.refused("trigger", LOOP)
    (notice,) = notices(empty, "{ mode: watch }")
    assert advice in notice
