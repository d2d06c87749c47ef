import csv
import io
import json
import signal

import pytest

from evolve.lifecycle import events as ev
from evolve.service.audit.spreadsheet import csv_lines
from evolve.service.home import identify
from evolve.service.protocol.session import writing
from evolve.store.log import Filter, distinct, matching
from tests.api.client import EVOLUTION, Client
from tests.world import COSTLIER, HARMLESS, LOOP, finish

LATER = 2_000_000_000_000  # 2033-05-18 03:33:20
WAIVE = "budget-tokens,budget-wallclock"


@pytest.fixture
def busy(world, monkeypatch):
    """Two loops, of which one is uninstalled, and then bob's activation years later."""
    world.install("other")
    world.ok("uninstall", "other")
    monkeypatch.setattr("time.time_ns", lambda: LATER * 10**6)
    world.activate(COSTLIER, waive=WAIVE, actor="bob")
    return world


def shipped(world, *flags):
    return [json.loads(line) for line in world.ok("audit", "log", "--json", *flags).out.splitlines()]


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_filters(busy):
    cases = [
        ((), [1, 2, 3, 4, 5, 6, 7, 8, 9]),
        (("--loop", "other"), [3, 4, 5, 6]),
        (("--actor", "bob", "--type", "activated,proposed"), [9]),
        (("--gate", "budget-tokens"), [7, 8, 9]),
        (("--gate", "budget-tokens", "--actor", "pat"), [7]),
        (("--gate", "budget-usd"), []),
        (("--since", "2033-05-18T04:33+01:00"), [7, 8, 9]),
        (("--until", "2033-05-18"), [1, 2, 3, 4, 5, 6]),
        (("--after", 4, "--limit", 2), [5, 6]),
        (("--limit", 2), [8, 9]),
        (("--actor", "' OR 1 --"), []),
    ]
    assert [(flags, [event["seq"] for event in shipped(busy, *flags)]) for flags, _ in cases] == cases


def test_a_table_has_readable_times(busy):
    assert f"9\t2033-05-18 03:33:20\t{LOOP}\tactivated\tbob\t" in busy.ok("audit", "log").out


@pytest.mark.parametrize("command", ["log", "log --json", "export waivers"])
def test_a_misspelt_loop_is_an_error_and_not_an_empty_answer(world, command):
    assert "no loop `ship-wach`" in world.run("audit", *command.split(), "--loop", "ship-wach").err


def test_an_unknown_type_or_gate_is_an_error_and_not_an_empty_answer(world):
    assert "`activated`" in world.refused("audit", "log", "--type", "activate")
    assert "`budget-usd`" in world.refused("audit", "log", "--gate", "budget")


def test_a_time_filter_holds_where_the_clock_stepped_back(busy, monkeypatch):
    for at in (1000, LATER):
        monkeypatch.setattr("time.time_ns", lambda at=at: at * 10**6)
        busy.ok("token", "create", f"at-{at}", "--role", "viewer")
    assert [event["seq"] for event in shipped(busy, "--since", "2033-01-01")] == [7, 8, 9, 11]
    assert [event["seq"] for event in shipped(busy, "--until", "1971-01-01")] == [10]


def test_following_prints_each_matching_event_once_as_it_lands(world):
    first = world.propose(HARMLESS)
    follower = world.start("audit", "log", "--json", "--follow", "--type", "proposed,rejected")
    try:
        assert json.loads(follower.stdout.readline())["candidate"] == first
        world.ok("evolve", "reject", LOOP, first, "--reason", "no")
        world.activate(HARMLESS)
        assert [json.loads(follower.stdout.readline())["type"] for _ in range(2)] == ["rejected", "proposed"]
    finally:
        follower.send_signal(signal.SIGINT)
    assert finish(follower) == (130, "", "")


def test_following_ends_when_its_reader_has_gone(world):
    with world.start("audit", "log", "--follow") as follower:
        assert "installing" in follower.stdout.readline()
        follower.stdout.close()
        assert (follower.wait(60), follower.stderr.read()) == (141, "")


def test_the_api_pages_across_loops_and_offers_the_filters_choices(busy):
    api = Client(busy)
    first = api.get("/api/v1/audit?decisions=true&limit=2")
    rest = api.get(f"/api/v1/audit?decisions=true&before={first['next']}")
    assert [(each["loopId"], each["words"]) for each in first["events"] + rest["events"]] == [
        (LOOP, "activated"),
        ("other", "uninstalled the loop"),
        ("other", "installed the loop"),
        (LOOP, "installed the loop"),
    ]
    assert (first["loops"], "refused" in first["types"], "next" in rest) == (["other", LOOP], True, False)
    narrow = f"loop={LOOP}&actor=bob&gate=budget-tokens&type=activated,rejected&since={LATER}"
    assert [each["seq"] for each in api.get(f"/api/v1/audit?{narrow}")["events"]] == [9]
    assert api.get(f"/api/v1/audit?{narrow}&until={LATER}")["events"] == []
    assert api.get("/api/v1/audit?type=activate", 400)["code"] == "unknown-type"


def test_a_token_that_is_kept_to_a_loop_learns_nothing_of_the_rest(busy):
    token = busy.ok("token", "create", "narrow", "--role", "viewer", "--loop", LOOP).out.strip()
    api = Client(busy, token)
    page = api.get("/api/v1/audit")
    assert ({each["loopId"] for each in page["events"]}, page["loops"]) == ({LOOP}, [LOOP])
    assert {row["loop"] for row in table(api.get("/api/v1/audit/csv")["csv"])} == {LOOP}
    assert api.get("/api/v1/audit?loop=other")["events"] == []


def test_the_timeline_leaves_out_every_intent_and_shows_a_type_that_is_new(world):
    kinds = [name for name, kind in ev.FACT_TYPES.items() if issubclass(kind, ev.Intent)]
    world.tamper(
        ";".join(
            f"INSERT INTO events VALUES (NULL, 0, 'x', NULL, '{kind}', '', '', '', '{{}}', '')"
            for kind in (*kinds, "brand-new")
        )
    )
    assert world.sql("SELECT type FROM decisions WHERE loop = 'x'") == [("brand-new",)]


def test_a_loops_history_needs_neither_its_source_nor_the_registry(busy):
    busy.source().unlink()
    busy.source().mkdir()
    (busy.root / "registry.json").write_text("{")
    history = Client(busy).get(f"{EVOLUTION}/history")["history"]
    assert [each["type"] for each in history] == ["activated", "installed"]


def test_a_view_exports_as_csv_with_no_formula_in_it(world):
    reason = '=HYPERLINK("http://example.com"), and\nmore'
    world.ok("evolve", "reject", LOOP, world.propose(HARMLESS), "--reason", reason, "--actor", "@eve")
    exported = table(world.ok("audit", "export", "decisions", "--loop", LOOP).out)[-1]
    served = table(Client(world).get("/api/v1/audit/csv")["csv"])[0]
    for row in (exported, served):
        assert (row["type"], row["actor"], row["reason"]) == ("rejected", "'@eve", f"'{reason}")
    assert exported["time"] == served["time"]
    assert world.ok("audit", "export", "waivers").out.startswith("seq,time,loop,")
    assert "`waivers`" in world.refused("audit", "export", "events; --")


@pytest.mark.parametrize(
    ("cell", "line"),
    [
        ("+1", "'+1"),
        (" -1", "' -1"),
        (-1, "-1"),
        ("\t=1", "\\t=1"),
        ("a;=1", "a;'=1"),
        ("a; b - c", "a; b - c"),
        ("\x1b[2Jé", "\\x1b[2Jé"),
    ],
)
def test_only_text_that_could_run_is_changed(cell, line):
    assert list(csv_lines([[cell]])) == [f"{line}\r\n"]


def test_a_page_takes_no_more_steps_in_a_longer_history(busy):
    filters = [
        {},
        {"decisions": True},
        {"decisions": True, "loop": LOOP},
        {"within": (LOOP, "other")},
        {"within": (LOOP, "other"), "actor": "bob"},
        {"actor": "cron", "types": ("activated",)},
        {"gate": "budget-usd"},
        {"gate": "budget-tokens", "loop": LOOP},
        {"until": 1},
        {"before": 9},
        {"after": 2},
    ]

    def steps_after(count):
        with writing(busy.home, identify("cron", "cli")) as session:
            proposal = next(session.stream.history(LOOP, (ev.Proposed,))).fact
            facts = [ev.RunStarted("0" * 64), ev.Refusal(action="exec", code="x", message="x"), proposal]
            session.append(LOOP, *[ev.NewEvent(fact, "candidate-1-0") for fact in facts] * count)
        return [steps(each) for each in filters]

    def steps(each):
        counted = []
        with busy.home.database.reading() as stream:
            stream.connection.set_progress_handler(lambda: counted.append(1), 1)
            list(matching(stream, Filter(limit=5, **each))), distinct(stream, "loop")
        return len(counted)

    pairs = zip(filters, steps_after(20), steps_after(300), strict=True)
    assert [(each, short, long) for each, short, long in pairs if long > 1.2 * short] == []
