import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from textwrap import dedent

import psutil
import pytest

from evolve.api import daemon, jobs
from evolve.service.home import Home
from evolve.store.claims import Claims
from tests.api.client import CANDIDATES, EVOLUTION, WireClient, named_token
from tests.serving import serving
from tests.world import HARMLESS, LOOP, dead_pid, finish, wait_until

RIVALS = 48


def test_up_status_ui_and_down(empty):
    assert empty.run("status").status == 1
    (empty.folder / "flask.py").write_text("raise SystemExit('imported from the working directory')")
    try:
        # This would never return if the server held on to one of the pipes.
        assert empty.process("up", "--background", "--port", "0", cwd=empty.folder, umask=0).status == 0
        status = empty.ok("status", "--json").json
        api = WireClient(empty, status["port"])
        assert api.get("/api/v1/health")["ok"]
        assert empty.ok("ui").out == f"http://127.0.0.1:{status['port']}/?token={api.token}\n"
        sockets = psutil.Process(status["pid"]).net_connections()
        assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
        assert {path.stat().st_mode & 0o777 for path in empty.root.iterdir()} == {0o600}
        assert "already running" in empty.refused("up", "--background", "--port", "0")
    finally:
        empty.ok("down")
    assert empty.run("status").status == 1
    assert not (empty.root / "server.json").exists()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_foreground_server_stops_cleanly(empty, number):
    process = empty.start("up", "--port", "0")
    assert process.stdout.readline().startswith("running at http://127.0.0.1:")
    process.send_signal(number)
    assert finish(process) == (0, "", "")
    assert daemon.running(empty.home) is None


@pytest.mark.parametrize("flags", [[], ["--background"]])
def test_a_taken_port_is_named(empty, flags):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = empty.process("up", "--port", str(port), *flags)
    assert result.status == 1
    assert result.err.startswith(f"loopyd: port {port} is already in use")


def test_loopys_operator_is_named_while_it_lives(empty):
    empty.root.mkdir(mode=0o700)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        (empty.root / "config.json").write_text(json.dumps({"schemaVersion": 1, "port": port}))
        (empty.root / "operator.pid").write_text(f"{os.getpid()}\n")
        busy = empty.refused("up", "--background", "--port", port)
    assert f"in use by Loopy's operator (pid {os.getpid()})" in busy
    status = empty.run("status")
    assert (status.status, status.out) == (1, "stopped\n")
    for said in (status.err, empty.refused("ui"), empty.ok("down").err):
        assert f"Loopy's operator is running (pid {os.getpid()}, port {port})" in said
    assert "accepts the old token until you restart it" in empty.ok("token", "rotate").err
    (empty.root / "config.json").write_text("{")
    assert empty.run("status", "--json").json["operator"] == {"pid": os.getpid(), "port": None}
    (empty.root / "operator.pid").write_text(f"{dead_pid()}\n")
    assert empty.run("status") == (1, "stopped\n", "")


def test_the_log_is_rotated_and_stays_private(tmp_path):
    script = """
        import logging, pathlib, sys
        from evolve.api import background
        logging.basicConfig(handlers=[background.Log(background.Home(pathlib.Path(sys.argv[1])))])
        for _ in range(50):
            logging.error("x" * 100_000)
        print("last words", file=sys.stderr)
    """
    subprocess.run([sys.executable, "-c", dedent(script), tmp_path], umask=0, check=True)
    logs = {path.name: path.stat() for path in tmp_path.iterdir()}
    assert set(logs) == {"server.log", "server.log.1"}
    assert all(log.st_size <= 1 << 20 and log.st_mode & 0o777 == 0o600 for log in logs.values())
    assert (tmp_path / "server.log").read_text().endswith("last words\n")


def test_a_job_outlives_its_faults_and_logs_a_lasting_one_once(caplog):
    stopping = threading.Event()
    outcomes = [OSError("full"), OSError("full"), None, OSError("full")]

    def step():
        if not outcomes:
            stopping.set()
        elif fault := outcomes.pop(0):
            raise fault

    (thread,) = jobs.start([jobs.Job("tending", step, pause=0)], stopping)
    thread.join(30)
    assert not thread.is_alive()
    assert [record.message for record in caplog.records] == ["tending failed"] * 2


def test_racing_starts_leave_one_server(empty):
    try:
        rivals = [empty.start("up", "--background", "--port", "0") for _ in range(3)]
        results = sorted(finish(process) for process in rivals)
        assert [result.status for result in results] == [0, 1, 1]
        assert f"pid {daemon.running(empty.home).pid}" in results[0].out
    finally:
        daemon.stop(empty.home)


def test_a_killed_servers_pid_is_never_signalled_again(world):
    record = world.root / "server.json"
    with serving(world) as server, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        os.kill(server.pid, signal.SIGKILL)
        wait_until(lambda: daemon.running(world.home) is None)
        record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": bystander.pid}))
        assert daemon.stop(world.home) is None
        assert bystander.poll() is None
        assert daemon.start_background(world.home, server.port).port == server.port


def test_a_server_whose_state_root_was_moved_away_stops(world):
    with serving(world):
        moved = world.root.rename(world.folder / "moved")
        wait_until(lambda: daemon.running(Home(moved)) is None)
    log = (moved / "server.log").read_text()
    assert ("was moved or replaced" in log, "Traceback" in log, world.root.exists()) == (True, False, False)


def test_a_stopping_server_finishes_the_decision_that_it_began(empty):
    folder = empty.install(factory_version="0.7.1")
    empty.ok("policy", "set", LOOP, "rebuild", "touch begun; sleep 0.5", "--reason", "a slow build")
    candidate = empty.propose(HARMLESS)
    with serving(empty) as server, ThreadPoolExecutor() as pool:
        decision = pool.submit(WireClient(empty, server.port).decide, candidate)
        wait_until((folder / "begun").exists)
        with empty.home.database.locked():  # Which it must wait for, to record the rebuild.
            os.kill(server.pid, signal.SIGTERM)
            with pytest.raises(TimeoutError):
                decision.result(0.8)
        assert decision.result()["candidate"]["status"] == "active"
    assert empty.types()[-1] == "rebuilt"


@pytest.mark.parametrize("obstacle", ["a run", "the loop's lock", "the write lock", "the registry's lock"])
def test_a_stopping_server_at_once_tells_a_request_that_only_waits(world, obstacle):
    candidate = world.activate(HARMLESS)
    with serving(world) as server, ThreadPoolExecutor() as pool, ExitStack() as held:
        match obstacle:
            case "a run":
                world.claim(os.getpid())
            case "the loop's lock":
                held.callback(os.close, Claims(world.root, LOOP).try_lock())
            case "the write lock":
                held.enter_context(world.home.database.locked())
            case _:
                (world.root / "registry.lock").write_text(str(os.getpid()))
        client = WireClient(world, server.port)
        waiting = pool.submit(client.post, f"{EVOLUTION}/rollback", 503, reason="later", wait="1h")
        with pytest.raises(TimeoutError):
            waiting.result(0.3)
        os.kill(server.pid, signal.SIGTERM)
        assert waiting.result()["code"] == "stopping"
    assert world.show(candidate)["status"] == "active"


def test_the_server_rolls_back_a_temporary_approval_by_itself(world, wire):
    candidate = wire.propose(HARMLESS)["id"]
    wire.decide(candidate, **{"for": "1s"})
    wait_until(lambda: world.types()[-1] == "rolled-back")
    world.assert_consistent()


def test_a_waiting_rollback_ends_when_its_token_is_revoked(world, wire):
    candidate = world.activate(HARMLESS)
    alice = WireClient(world, wire.port, named_token(world, "alice", "approver"))
    server = psutil.Process(daemon.running(world.home).pid)
    world.claim(os.getpid())
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(alice.post, f"{EVOLUTION}/rollback", 401, reason="later", wait="1h")
        wait_until(lambda: any(file.path.endswith(f"claims/{LOOP}/lock") for file in server.open_files()))
        world.ok("token", "revoke", "alice")
        assert waiting.result()["code"] == "revoked"
    assert world.show(candidate)["status"] == "active"


def test_parallel_proposals_all_land_and_one_rival_activation_wins(world, wire):
    drafts = [world.draft(("max_files: 50", f"max_files: {n + 1}")).read_text() for n in range(RIVALS)]

    def activate(candidate):
        return wire.send(
            "POST", f"{CANDIDATES}/{candidate}/actions", {"action": "activate", "reason": "mine"}
        ).status

    with ThreadPoolExecutor(RIVALS) as pool:
        ids = list(pool.map(lambda yaml: wire.post(CANDIDATES, 201, yaml=yaml)["candidate"]["id"], drafts))
        assert len(set(ids)) == RIVALS
        assert Counter(pool.map(activate, ids)) == {200: 1, 409: RIVALS - 1}
    world.assert_consistent()


def test_the_command_line_and_a_running_server_see_each_others_changes(world, wire):
    candidate = wire.propose(HARMLESS)["id"]
    assert wire.get(CANDIDATES)["candidates"][0]["status"] == "candidate"
    world.ok("evolve", "approve", LOOP, candidate, "--reason", "fine")
    assert wire.get(CANDIDATES)["candidates"][0]["status"] == "active"


def test_finding_a_server_loads_no_flask():
    script = "import sys, evolve.api.daemon; sys.exit('flask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
