import os
import re

from playwright.sync_api import expect

from tests.corpus import base, edited
from tests.web.steps import LOOP_PAGE, button, decide, dialog, link, notice, review, sign
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST

RESTORE = "Restore the recorded revision"


def test_a_hand_edit_is_adopted_then_restored_and_both_stay_in_sight(world, page):
    original = world.source().read_bytes()
    world.hand_edit(COSTLIER)
    page.goto(LOOP_PAGE)
    button(page, "Review the drift").click()
    expect(page.locator(".code.added")).to_contain_text("tokens: 200000")
    button(page, "Adopt as a candidate").click()
    expect(page.get_by_text("Needs 2 waivers")).to_be_visible()
    (adopted,) = world.statuses()
    expect(link(page, "adopted as a candidate")).to_have_attribute(
        "href", f"{LOOP_PAGE}/candidates/{adopted}"
    )
    decide(page, "Review the drift", RESTORE)
    assert world.source().read_bytes() == original
    page.reload()
    expect(notice(page, "is kept")).to_be_visible()


def test_adopt_and_restore_act_only_on_the_edit_that_was_shown(world, page):
    world.hand_edit(HARMLESS)
    page.goto(LOOP_PAGE)
    button(page, "Review the drift").click()
    sign(dialog(page), "alice", "nobody approved it")
    for shown, (words, edit) in enumerate((("Adopt as a candidate", TIGHTER), (RESTORE, TIGHTEST)), 1):
        expect(page.locator(".code.added")).to_have_count(shown)
        unseen = world.hand_edit(edit)
        button(page, words).click()
        expect(page.locator(".code.added")).to_have_count(shown + 1)
        expect(dialog(page).locator(".errors .error")).to_be_visible()
        assert (world.statuses(), world.source().read_bytes()) == ({}, unseen)


def test_a_deleted_source_is_restored(world, page):
    world.activate(HARMLESS)
    world.source().unlink()
    page.goto(LOOP_PAGE)
    decide(page, "Review the drift", RESTORE)
    world.assert_consistent()


def test_a_failed_rebuild_says_why_and_output_can_be_rebuilt(empty, page):
    folder = empty.install(factory_version="0.7.1")
    empty.ok("policy", "set", LOOP, "rebuild", "cat compiler", "--reason", "stand-in")
    review(page, empty.propose(HARMLESS))
    sign(page, "alice", "fine")
    button(page, "Activate").click()
    expect(page.get_by_text("This revision was rolled back")).to_be_visible()
    expect(page.locator("#decision .error")).to_contain_text("cat: compiler")
    (folder / "compiler").touch()
    button(page, "Rebuild").click()
    expect(page.get_by_text("The compiled output is out of date")).to_be_hidden()


def test_changed_output_is_drift_that_a_rebuild_mends(empty, page):
    folder = empty.artifact(factory_version="0.7.1")
    (folder / "loop.mjs").write_text("approved")
    empty.ok("install", folder)
    empty.ok("policy", "set", LOOP, "rebuild", "cp loop.source.yaml loop.mjs", "--reason", "stand-in")
    (folder / "loop.mjs").write_text("not approved")
    page.goto("/")
    expect(page.locator(".row-side")).to_have_text("Output drifted")
    link(page, LOOP).click()
    expect(notice(page, "output has drifted")).to_contain_text("loop.mjs")
    expect(button(page, "Review the drift")).to_be_hidden()
    button(page, "Rebuild").click()
    expect(notice(page, "output has drifted")).to_be_hidden()


def test_output_that_failed_its_first_check_is_not_said_to_have_been_changed(empty, page):
    folder = empty.artifact(factory_version="0.7.1")
    (folder / "loop.mjs").write_text("of an older spec")
    for name in ("loop.mjs", "loop.lock"):
        os.utime(folder / name, (1, 1))
    empty.ok("install", folder)
    page.goto(LOOP_PAGE)
    expect(notice(page, "output has drifted")).to_contain_text("not known to be from this source")


def test_the_notice_about_the_host_trigger_outlives_a_reload_and_no_decision(world, page):
    world.activate(("0 */6 * * *", "0 */12 * * *"))
    page.goto(LOOP_PAGE)
    expect(notice(page, "The schedule changed").locator("pre")).to_have_text(re.compile(r"^0 \*/12 .*[^.]$"))
    decide(page, "Roll back…", "Roll back")
    expect(page.locator("#toasts pre")).to_contain_text("0 */6 ")
    decide(page, "Hold…", "Hold the loop")
    expect(page.locator("#toasts strong")).to_have_text([f"{LOOP} is on hold"])


def test_an_unreadable_source_hides_no_history(world, page):
    world.activate(HARMLESS)
    world.source().unlink()
    world.source().mkdir()
    page.goto(LOOP_PAGE)
    expect(notice(page, "cannot be read")).to_be_visible()
    expect(page.locator(".candidate-row")).to_have_count(1)
    link(page, "Timeline").click()
    expect(page.locator(".event")).to_contain_text(["alice activated", "installed the loop"])


def test_a_sibling_folder_on_another_spec_is_named(empty, page):
    spec = base(LOOP)
    folder = empty.artifact("standalone", spec, loop_id=LOOP)
    empty.artifact("n8n", edited(spec, HARMLESS), loop_id=LOOP, target="n8n")
    empty.ok("install", folder)
    page.goto(LOOP_PAGE)
    expect(notice(page, "Sibling folders hold another spec")).to_contain_text("artifacts/n8n")
