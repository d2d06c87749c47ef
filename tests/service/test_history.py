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
