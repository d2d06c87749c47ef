import os

from playwright.sync_api import expect

from tests.web.steps import LOOP_PAGE, button, decide, dialog, link, notice, review, sign
from tests.world import HARMLESS, LOOP, TIGHTER, dead_pid

NEW_COUNTER = (
    ("    attempts:", "    tries: { type: int, init: 0 }\n    attempts:"),
    ("incr: attempts", "incr: tries"),
)


def activate_on_terms(page, **terms):
    sign(page, "alice", "for now")
    page.get_by_text("Trial, time limit and runs").click()
    for label, value in terms.items():
        page.get_by_label(label).fill(value)
    button(page, "Activate").click()


def test_a_trial_is_shown_until_a_failed_firing_ends_it(world, page):
    review(page, world.propose(HARMLESS))
    activate_on_terms(page, Trial="3")
    expect(notice(page, "On trial")).to_contain_text("first 3 runs")
    world.run("exec", LOOP, "--", "false")
    expect(page.get_by_text("This revision was rolled back")).to_be_visible()
    expect(notice(page, "On trial")).to_be_hidden()


def test_a_temporary_approval_bars_the_next_until_it_is_kept(world, page):
    review(page, world.propose(HARMLESS))
    activate_on_terms(page, limit="7d")
    expect(notice(page, "By order of alice")).to_contain_text("Temporary")
    review(page, world.propose(TIGHTER))
    sign(page, "bob", "fine")
    expect(page.locator("#decision-hint")).to_contain_text("Keep it or roll it back first")
    decide(page, "Keep…", "Keep it for good")
    expect(button(page, "Activate")).to_be_enabled()
    assert "order" not in world.loop()


def test_a_loop_is_held_and_released(world, page):
    world.schedule_by_loopy()
    page.goto(LOOP_PAGE)
    button(page, "Hold…").press("Enter")
    expect(page.get_by_label("Reason")).to_be_focused()
    page.keyboard.press("Escape")
    decide(page, "Hold…", "Hold the loop", reason="the pager rang")
    expect(notice(page, "alice held it")).to_contain_text("the pager rang")
    assert world.run("exec", LOOP, "--", "true").status != 0
    world.schedule_by_loopy()
    expect(notice(page, "hold is bypassed")).to_contain_text("Hold it again")
    decide(page, "Hold…", "Hold the loop")
    expect(notice(page, "hold is bypassed")).to_be_hidden()
    decide(page, "Release…", "Release the loop")
    expect(notice(page, "alice held it")).to_be_hidden()
    expect(page.locator("#toasts p").last).to_contain_text("Loopy's scheduler starts the loop again")
    world.ok("exec", LOOP, "--", "true")


def test_a_failed_run_needs_attention_until_it_is_retired(world, page):
    folder = world.journal("default", "failed at a cap")
    page.goto("/")
    expect(page.locator(".row-side")).to_have_text("Runs need attention")
    link(page, LOOP).click()
    expect(page.locator(".troubled-run")).to_contain_text("default")
    decide(page, "Retire…", "Retire the run")
    expect(notice(page, "Runs need attention")).to_be_hidden()
    assert not folder.exists()


def test_a_rollback_waits_for_the_run_unless_it_is_stopped(world, page):
    active = world.activate(HARMLESS)
    world.claim(os.getpid())
    page.goto(LOOP_PAGE)
    button(page, "Roll back…").click()
    sign(dialog(page), "bob", "back")
    page.get_by_label("If a run is live").select_option("1m")
    button(page, "Roll back").click()
    button(page, "Stop waiting").click()
    expect(page.get_by_text("You stopped waiting")).to_be_visible()
    assert world.loop()["active"] == active

    button(page, "Roll back").click()
    expect(page.get_by_text("Waiting for the run to end")).to_be_visible()
    world.claim(dead_pid())
    expect(page.locator(".candidate-row .state")).to_have_text("Rolled back")


def test_a_parked_run_takes_a_waiver_only_while_it_is_in_the_way(world, page):
    folder = world.journal("default", "between steps")
    review(page, world.propose(*NEW_COUNTER))
    sign(page, "alice", "fine")
    page.get_by_label("Waivers").fill("instructions-changed")
    expect(button(page, "Activate")).to_be_disabled()
    button(page, "Dry run").click()
    expect(page.locator("#decision .error")).to_contain_text("default")

    page.get_by_text("Trial, time limit and runs").click()
    page.get_by_label("Retire the parked runs").check()
    expect(page.locator(".waivers")).to_contain_text("not needed")
    button(page, "Activate").click()
    expect(page.locator("#toasts")).to_contain_text("is retired")
    assert not folder.exists()
