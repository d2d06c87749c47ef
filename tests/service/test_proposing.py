import json
import os
import re
import shlex
import stat

import pytest

from tests.corpus import base, edited
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER, hash_of


def test_a_proposal_prints_one_line_for_scripts(world):
    (world.source().parent / "inputs.json").write_text('{"status_url": "x"}')
    draft = world.draft(COSTLIER)
    result = world.process("evolve", "propose", LOOP, draft, "--actor", "alice")
    candidate = rf"candidate-\d{{13}}-{hash_of(draft.read_bytes())[:10]}"
    line = f"{candidate}\tcandidate\t100→100\tgates=budget-tokens,budget-wallclock\n"
    assert re.fullmatch(line, result.out)
    assert (result.status, result.err) == (0, "")


def test_a_fatal_proposal_is_stored_exits_1_and_says_why_on_stderr(world):
    result = world.run("evolve", "propose", LOOP, world.draft(BROKEN))
    assert result.status == 1
    assert result.out.endswith("\tcandidate\t100→?\tgates=candidate-invalid\n")
    assert "terminat" in result.err
    assert "line 42, column 1" in result.err
    assert list(world.statuses().values()) == ["candidate"]


@pytest.mark.parametrize(
    ("content", "warned"),
    [
        (None, True),
        ("{}", True),
        ('{"status_url": 1}', False),
        ('\ufeff{"status_url": 1}', True),
        ("[", True),
    ],
)
def test_a_default_is_warned_of_unless_loopy_finds_the_input_in_inputs_json(world, content, warned):
    if content:
        (world.source().parent / "inputs.json").write_text(content)
    codes = [warning["code"] for warning in world.show(world.propose(HARMLESS))["warnings"]]
    assert ("default-not-applied" in codes) == warned


@pytest.mark.parametrize(("manifest", "warned"), [({}, False), ({"loopspec_version": "0.1"}, True)])
def test_only_a_compiled_artifact_has_a_target_of_its_own(empty, manifest, warned):
    empty.install(spec=base(LOOP) + "target: { runtime: n8n }\n", **manifest)
    codes = [warning["code"] for warning in empty.show(empty.propose(HARMLESS))["warnings"]]
    assert ("target-not-followed" in codes) == warned


def test_a_review_says_why_a_change_is_safe_or_which_gate_names_it(world):
    review = world.ok("evolve", "show", LOOP, world.propose(HARMLESS, COSTLIER)).out
    assert re.search(r"max_iterations: 40 → 30\n +tighter: \w", review)
    assert re.search(r"budget.tokens: .*\n +gated: budget-tokens\n", review)


def test_the_commands_that_a_review_prints_work(world):
    def follow(candidate):
        command = world.ok("evolve", "show", LOOP, candidate).out.splitlines()[-1]
        return world.ok(*shlex.split(command)[1:]).out

    stale = world.propose(COSTLIER)
    world.activate(HARMLESS)
    fresh = follow(stale).split()[0]
    assert fresh in follow(stale).splitlines()[0]
    assert [follow(fresh).split()[0] for _ in range(2)] == ["activated", "rolled"]
    assert follow(world.propose(BROKEN)).startswith("rejected")


def test_a_changed_loop_id_is_fatal(world):
    assert world.show(world.propose(("id: ship-watch", "id: other")))["fatalGates"] == ["loop-id"]


def test_a_dash_reads_stdin(world):
    result = world.process(
        "evolve", "propose", LOOP, "--actor", "agent", "-", stdin=edited(base(LOOP), HARMLESS)
    )
    assert result.out.endswith("gates=none\n")


def test_proposing_failing_and_rejecting_never_touch_the_artifact(world):
    artifact = world.source().parent
    before = world.files(artifact), artifact.stat().st_mtime_ns, world.source().stat().st_mtime_ns
    world.propose(BROKEN)
    world.ok("evolve", "reject", LOOP, world.propose(COSTLIER), "--reason", "no")
    assert (world.files(artifact), artifact.stat().st_mtime_ns, world.source().stat().st_mtime_ns) == before


@pytest.mark.parametrize("umask", [0o000, 0o277])
def test_everything_in_the_state_root_is_owner_only_whatever_the_umask(empty, umask):
    artifact, draft = empty.artifact(), empty.draft(HARMLESS)
    assert empty.process("install", artifact, umask=umask).status == 0
    candidate = empty.process("evolve", "propose", LOOP, draft, umask=umask).out.split("\t")[0]
    assert empty.process("evolve", "approve", LOOP, candidate, "--reason", "ok", umask=umask).status == 0
    modes = {
        (path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in (empty.root, *empty.root.rglob("*"))
    }
    assert modes == {(True, 0o700), (False, 0o600)}


def test_the_candidate_folder_holds_both_specs_and_schema_1_evidence(world):
    draft = world.draft(COSTLIER)
    candidate = world.propose(COSTLIER)
    assert world.stored(candidate, "base.yaml").read_bytes() == world.source().read_bytes()
    assert world.stored(candidate, "candidate.yaml").read_bytes() == draft.read_bytes()
    evidence = json.loads(world.stored(candidate, "evidence.json").read_text())
    assert evidence["schemaVersion"] == 1
    assert evidence["baseSpecHash"] == hash_of(world.source().read_bytes())
    assert evidence["candidateSpecHash"] == hash_of(draft.read_bytes())
    assert (evidence["base"]["score"], evidence["candidate"]["grounding"]) == (100, "external")
    assert [change["path"] for change in evidence["changes"]] == [
        "caps.budget.tokens",
        "caps.budget.wallclock",
    ]


def test_the_default_state_root_is_under_the_home_folder(empty):
    empty.env = {"LOOPY_OPERATOR_HOME": "", "HOME": str(empty.folder)}
    empty.ok("install", empty.artifact())
    candidate = empty.propose(HARMLESS)
    assert (empty.folder / ".loopy/operator/revisions" / LOOP / candidate / "candidate.yaml").is_file()


def test_a_recipe_replays_its_five_fixtures_and_a_failure_is_fatal(empty):
    empty.install("nightly-health", base("nightly-health"))
    passing = empty.show(
        empty.propose(("max_iterations: 8", "max_iterations: 7"), loop="nightly-health"), "nightly-health"
    )
    assert [fixture["passed"] for fixture in passing["fixtures"]] == [True] * 5
    failing = empty.propose(("exit-clean", "fail"), loop="nightly-health")
    assert empty.show(failing, "nightly-health")["fatalGates"] == ["fixtures"]


def test_evidence_holds_the_five_most_recent_runs_and_none_of_their_text(world):
    for number in range(12, 0, -1):
        world.journal(f"run-{number}", "completed", at=1000 + number)
    candidate = world.propose(HARMLESS)
    evidence = world.show(candidate)["evidence"]
    assert [run["runId"] for run in evidence["recentRuns"]] == [
        f"run-{number}" for number in (12, 11, 10, 9, 8)
    ]
    assert evidence["totalRuns"] == 12
    assert "Bearer undefined" not in world.stored(candidate, "evidence.json").read_text()


def test_run_10_is_more_recent_than_run_9_at_the_same_time(world):
    for name in ("run-10", "run-9"):
        os.utime(world.journal(name, "completed") / "events.jsonl", (5, 5))
    runs = world.show(world.propose(HARMLESS))["evidence"]["recentRuns"]
    assert [run["runId"] for run in runs] == ["run-10", "run-9"]


def test_a_file_past_the_limit_is_refused_and_not_stored(world):
    assert "1,048,576 bytes" in world.refused("evolve", "propose", LOOP, "/dev/zero")
    assert world.statuses() == {}


def test_a_file_that_is_not_utf8_gets_a_message_and_keeps_its_bytes(world):
    draft = world.folder / "latin1.yaml"
    draft.write_bytes(world.source().read_bytes() + b"# caf\xe9\n")
    result = world.run("evolve", "propose", LOOP, draft)
    assert (result.status, "UTF-8" in result.err) == (1, True)
    assert world.stored(result.out.split("\t")[0], "candidate.yaml").read_bytes() == draft.read_bytes()


@pytest.mark.parametrize(
    "edit",
    [
        ("./deploy.sh --canary", "./deploy.sh --key ghp_S3CRET"),
        ("retry: { max: 2,", "retry: { ghp_S3CRET: [[ max: 2,"),
        ("retry: { max: 2,", "retry: { ghp_S3CRET: 1, max: 2,"),
        ("id: ship-watch", "id: ghp_S3CRET"),
        ("channels: [ops]", "channels: [ops, ghp_S3CRET]"),
        ("id: redeploy", "id: ghp_S3CRET\n    args: []"),
        ('fingerprint: "${state.status}"', "fingerprint: \"iteration + 'ghp_S3CRET'\""),
    ],
)
def test_a_token_in_a_spec_never_reaches_the_database(world, edit):
    candidate = world.propose(edit)
    waivers = ",".join(world.show(candidate)["requiredWaivers"])
    world.run("evolve", "approve", LOOP, candidate, "--reason", "ok", "--waive", waivers)
    world.run("install", world.artifact("second", edited(base(LOOP), edit)))
    assert not any(b"S3CRET" in path.read_bytes() for path in world.root.glob("audit.db*"))


def test_a_candidate_is_stale_only_while_its_base_is_not_installed(world):
    waiting = world.propose(TIGHTER)
    world.activate(HARMLESS)
    assert world.show(waiting)["stale"]
    assert "\tstale\t" in world.ok("evolve", "list", LOOP).out
    assert (world.loop()["pending"], world.loop()["stale"]) == (0, 1)
    assert "stale" in world.refused("evolve", "approve", LOOP, waiting, "--reason", "ok")
    world.ok("evolve", "rollback", LOOP, "--reason", "back")
    assert not world.show(waiting)["stale"]
    world.ok("evolve", "approve", LOOP, waiting, "--reason", "ok")


def test_a_review_says_when_the_same_bytes_were_turned_down_and_why(world):
    world.ok("evolve", "reject", LOOP, world.propose(HARMLESS), "--reason", "too tight", "--actor", "bob")
    world.activate(HARMLESS)
    world.ok("evolve", "rollback", LOOP, "--reason", "it timed out")
    review = world.ok("evolve", "show", LOOP, world.propose(HARMLESS)).out
    assert re.search(r"rejected before.* by bob .*too tight", review)
    assert re.search(r"rolled back before.*it timed out", review)


def test_a_pending_review_knows_of_a_later_copy_that_was_rejected(world):
    waiting = world.propose(HARMLESS)
    world.ok("evolve", "reject", LOOP, world.propose(HARMLESS), "--reason", "it hides something")
    assert "it hides something" in world.ok("evolve", "show", LOOP, waiting).out


def test_a_prefix_of_the_id_or_of_the_hash_names_a_candidate(world):
    first, second = world.propose(HARMLESS), world.propose(TIGHTER)
    assert world.show(first[:-3])["id"] == first
    assert world.show(second[-10:-4])["id"] == second
    assert world.show(second[-15:])["id"] == second
    assert "ambiguous" in world.refused("evolve", "show", LOOP, "candidate-")
    for name in ("", "%", "zzz", "../x", "é"):
        assert "has no candidate" in world.refused("evolve", "show", LOOP, name)


def test_the_same_bytes_in_the_same_millisecond_get_their_own_ids(world, monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: 1_700_000_000_000_000_000)
    assert len({world.propose(HARMLESS) for _ in range(3)}) == 3


def test_listing_pages_and_filters(world):
    ids = [world.propose(("max_iterations: 40", f"max_iterations: {number}")) for number in range(10, 15)]
    world.ok("evolve", "reject", LOOP, ids[1], "--reason", "no")

    def listed(*flags):
        return [each["id"] for each in world.ok("evolve", "list", LOOP, "--json", *flags).json]

    assert listed() == ids[::-1]
    assert listed("--status", "rejected") == [ids[1]]
    assert listed("--status", "candidate", "--limit", 2, "--before", world.show(ids[3])["seq"]) == [
        ids[2],
        ids[0],
    ]
    assert f"--before {world.show(ids[3])['seq']}" in world.ok("evolve", "list", LOOP, "--limit", 2).err
