from unittest import mock

import pytest

from evolve.service.audit.backup import backup
from evolve.service.audit.verify import verify
from evolve.store import backlog
from tests.api.client import Client, document
from tests.corpus import base, edited
from tests.world import HARMLESS, LOOP, TIGHTER, TIGHTEST, World, hash_of

WHY = ("--reason", "reviewed")
SECRET = ("Watch a rollout", "ghp_S3CRET")
MENDED = SECRET[::-1]


def holding_the_secret(world):
    return [name for name, content in world.files(world.root).items() if b"S3CRET" in content]


@pytest.fixture
def leaky(empty):
    """The secret is in the spec as first installed."""
    empty.install(spec=edited(base(LOOP), SECRET))
    return empty


def redact(world, name, *flags):
    return world.ok("audit", "redact", LOOP, name, *WHY, "--json", *flags).json


def routes_showing_the_secret(api):
    names = [*api.world.statuses(), "original", "installed"]
    paths = {
        f"{template.format(loop=LOOP, candidate=name, revision=name)}?{query}"
        for template, operations in document()["paths"].items()
        if "get" in operations
        for name in names
        for query in ([f"base={name}&to=installed"] if template.endswith("evolution/diff") else [""])
    }
    replies = {path: api.send("GET", path) for path in paths}
    assert [path for path, reply in replies.items() if reply.status >= 500] == []
    return [path for path, reply in replies.items() if b"S3CRET" in reply.body]


def test_redact_deletes_a_final_candidates_files_and_verify_still_passes(world):
    candidate = world.propose(SECRET)
    assert "reject it" in world.refused("audit", "redact", LOOP, candidate, *WHY)
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    assert (holding_the_secret(world), world.types()[-1]) == ([], "redacted")
    assert "redacted" in world.ok("evolve", "show", LOOP, candidate).out
    assert "redacted" in world.refused("evolve", "propose", LOOP, "--from", candidate)
    world.ok("audit", "verify")


def test_redact_also_deletes_the_kept_copy_of_a_hand_edit(world):
    world.hand_edit(SECRET)
    candidate = world.ok("evolve", "adopt", LOOP, "--json").json["id"]
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    assert holding_the_secret(world) == []
    world.ok("audit", "verify")


def test_redact_takes_the_hash_of_a_kept_hand_edit(world):
    edit = world.hand_edit(SECRET)
    world.ok("evolve", "restore", LOOP, *WHY)
    world.ok("audit", "redact", LOOP, hash_of(edit), *WHY)
    assert holding_the_secret(world) == []
    world.ok("audit", "verify")


def test_redact_spares_kept_bytes_that_are_still_needed(world):
    candidate = world.ok("evolve", "propose", LOOP, world.source(), "--json").json["id"]
    world.ok("evolve", "reject", LOOP, candidate, *WHY)
    world.ok("audit", "redact", LOOP, candidate, *WHY)
    world.hand_edit(HARMLESS)
    world.ok("evolve", "restore", LOOP, *WHY)


def test_the_original_goes_from_every_file_and_route_and_the_loop_carries_on(leaky):
    api = Client(leaky)
    assert "installed spec" in leaky.refused("audit", "redact", LOOP, "original", *WHY)
    mended = leaky.activate(MENDED)
    clean = leaky.source().read_bytes()
    leaky.activate(HARMLESS)
    assert routes_showing_the_secret(api)

    before = leaky.files()
    foreseen = redact(leaky, "original", "--dry-run")
    assert leaky.files() == before
    done = redact(leaky, "original")
    assert (done["lostRollbacks"], foreseen) == (["original"], done | {"dryRun": True})
    assert holding_the_secret(leaky) == routes_showing_the_secret(api) == []
    assert "damaged" not in leaky.show(mended)
    leaky.ok("evolve", "show", LOOP, mended)

    leaky.ok("evolve", "rollback", LOOP, *WHY)
    assert leaky.source().read_bytes() == clean
    assert "redacted" in leaky.refused("evolve", "rollback", LOOP, *WHY)
    leaky.activate(TIGHTER)
    leaky.assert_consistent()


def test_a_superseded_candidate_goes_and_a_rollback_can_pass_it(world):
    first = world.activate(HARMLESS)
    known_good = world.source().read_bytes()
    leaked = world.activate(SECRET)
    world.activate(MENDED, TIGHTER)
    told = world.ok("audit", "redact", LOOP, leaked, *WHY).err
    assert f"the rollback to `{leaked}` is lost; `--to {first}` goes past it" in told
    assert holding_the_secret(world) == []
    world.refused("evolve", "rollback", LOOP, *WHY)
    world.ok("evolve", "rollback", LOOP, "--to", first, *WHY)
    assert world.source().read_bytes() == known_good
    world.ok("audit", "verify")


def test_other_specs_that_carried_the_secret_on_are_named(leaky):
    carrier = leaky.activate(HARMLESS)
    stale = leaky.propose(TIGHTEST)
    leaky.activate(MENDED)
    assert redact(leaky, "original")["similar"] == [carrier, stale]
    assert redact(leaky, carrier)["similar"] == [stale]
    leaky.ok("evolve", "reject", LOOP, stale, *WHY)
    assert ("similar" in redact(leaky, stale), holding_the_secret(leaky)) == (False, [])
    leaky.ok("audit", "verify")


def test_an_uninstalled_loop_can_lose_everything_though_its_artifact_keeps_the_secret(leaky):
    active, undecided = leaky.activate(HARMLESS), leaky.propose(TIGHTER)
    leaky.ok("uninstall", LOOP)
    redact(leaky, "original"), redact(leaky, undecided)
    assert "still the source" in redact(leaky, active)["notices"][-1]
    assert holding_the_secret(leaky) == routes_showing_the_secret(Client(leaky)) == []
    leaky.ok("audit", "verify")


def test_a_redaction_says_when_a_temporary_revision_can_no_longer_undo_itself(leaky):
    leaky.activate(MENDED, flags=("--for", "7d"))
    assert "evolve keep" in " ".join(redact(leaky, "original", "--dry-run")["notices"])
    leaky.ok("evolve", "keep", LOOP, *WHY)
    assert "evolve keep" not in " ".join(redact(leaky, "original")["notices"])


def test_nobody_waits_while_the_copies_of_a_base_are_removed(leaky, monkeypatch):
    leaky.activate(MENDED)
    leaky.activate(HARMLESS)
    copy, finish = World(leaky.folder / "copy"), backlog._finish

    def after_others(*arguments):
        leaky.ok("evolve", "rollback", LOOP, *WHY)
        leaky.ok("audit", "verify")
        leaky.ok("audit", "backup", copy.root)
        assert holding_the_secret(leaky) != holding_the_secret(copy) == []
        finish(*arguments)

    monkeypatch.setattr(backlog, "_finish", after_others)
    leaky.ok("audit", "redact", LOOP, "original", *WHY)
    assert (holding_the_secret(leaky), copy.ok("audit", "verify").out[:2]) == ([], "ok")


def test_a_copy_that_cannot_be_removed_stops_no_rollback_and_verify_names_it(leaky):
    leaky.activate(MENDED)
    leaky.activate(HARMLESS)
    with mock.patch("evolve.store.backlog._finish", side_effect=OSError(5, "Input/output error")):
        leaky.refused("audit", "redact", LOOP, "original", *WHY)
        leaky.ok("evolve", "rollback", LOOP, *WHY)
    assert "yet to remove" in leaky.ok("audit", "verify").err


@pytest.mark.parametrize("step", ["files.Files.remove", "backlog._finish"])
def test_a_redaction_that_was_cut_short_is_finished_by_the_next_writer(leaky, step):
    leaky.activate(MENDED)
    with mock.patch(f"evolve.store.{step}", side_effect=OSError(5, "Input/output error")):
        leaky.refused("audit", "redact", LOOP, "original", *WHY)
    copy = World(leaky.folder / "copy")
    leaky.ok("audit", "backup", copy.root)
    assert holding_the_secret(copy) == []
    for world in (leaky, copy):
        world.ok("token", "create", "next", "--role", "viewer")
        assert holding_the_secret(world) == []
    leaky.assert_consistent()


def test_a_lost_database_is_noticed_though_a_redaction_took_all_the_evidence(leaky):
    leaky.activate(MENDED)
    redact(leaky, "original")
    (leaky.root / "audit.db").unlink()
    assert "is gone" in leaky.refused("list")


def test_the_last_copy_of_an_earlier_revision_is_spared(world):
    original = world.source().read_bytes()
    leaked = world.activate(SECRET)
    world.activate(MENDED, HARMLESS)
    (world.root / "kept" / LOOP / hash_of(original)).unlink()
    redact(world, leaked)
    world.ok("evolve", "rollback", LOOP, "--to", "original", *WHY)
    assert (world.source().read_bytes(), holding_the_secret(world)) == (original, [])


@pytest.mark.parametrize("step", [0, 2, 4])
def test_verify_and_backup_are_not_upset_by_a_redaction_and_a_proposal_under_way(leaky, step):
    leaky.activate(MENDED)
    other = World(leaky.folder / "other")
    other.install(spec=edited(base(LOOP), SECRET)), other.activate(MENDED)

    def meanwhile(world):
        steps = iter(range(1000))
        return lambda *_: next(steps) == step and (redact(world, "original"), world.propose(HARMLESS))

    assert verify(other.home, None, meanwhile(other)).breaks == ()
    copy = World(leaky.folder / "copy")
    backup(leaky.home, copy.root, meanwhile(leaky))
    assert (holding_the_secret(copy), copy.types()[-1], other.types()[-1]) == ([], "proposed", "proposed")
    copy.ok("audit", "verify")
