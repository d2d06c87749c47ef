from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER

WHY = ("--reason", "reviewed")


def test_diff_compares_any_two_revisions(world):
    first, rejected = world.activate(HARMLESS), world.propose(COSTLIER)
    world.ok("evolve", "reject", LOOP, rejected, *WHY)
    world.activate(TIGHTER)

    def changed(*names):
        return [
            change["path"] for change in world.ok("evolve", "diff", LOOP, *names, "--json").json["changes"]
        ]

    assert changed("original", "installed") == ["caps.max_iterations", "artifacts.max_files"]
    assert changed(first, rejected) == ["caps.budget.tokens", "caps.budget.wallclock"]
    assert (
        "-  max_iterations: 40\n+  max_iterations: 30\n"
        in world.ok("evolve", "diff", LOOP, "original", first).out
    )


def outcomes(world):
    result = world.ok("evolve", "outcomes", LOOP, "--json").json
    fields = ("revision", "score", "completed", "capped", "failed", "iterations", "tokens", "active")
    return [tuple(row[field] for field in fields) for row in result["revisions"]], result["earlier"]["runs"]


def test_outcomes_count_each_run_under_the_revision_that_it_started_on(empty, monkeypatch):
    def at(seconds):
        monkeypatch.setattr("time.time_ns", lambda: seconds * 10**9)

    at(100)
    empty.install()
    at(200)
    candidate = empty.activate(("trace: journal", "trace: none"), waive="score-regression")
    at(300)
    empty.ok("evolve", "rollback", LOOP, *WHY)
    for seconds, sample in {
        50: "completed",
        150: "completed",
        250: "failed at a cap",
        260: "crashed",
        350: "completed",
    }.items():
        empty.journal(f"run-{seconds}", sample, at=seconds * 1000)
    assert outcomes(empty) == (
        [("original", 100, 2, 0, 0, 4, 20, True), (candidate, 90, 0, 1, 1, 7, 70, False)],
        1,
    )


def test_runs_of_unbuilt_output_count_under_the_revision_that_was_built(empty):
    empty.install(factory_version="0.7.1")
    empty.ok("policy", "set", LOOP, "rebuild", "true", *WHY)
    candidate = empty.activate(HARMLESS)
    empty.ok("policy", "set", LOOP, "rebuild", "false", *WHY)
    empty.run("evolve", "rollback", LOOP, *WHY)
    empty.journal("later", "completed", at=4_000_000_000_000)
    assert [row[:3] for row in outcomes(empty)[0]] == [("original", 100, 0), (candidate, 100, 1)]
