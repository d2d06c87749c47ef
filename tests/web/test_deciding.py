import os
import time

from playwright.sync_api import expect

from tests.web.steps import LOOP_PAGE, button, link, retype, review, sign
from tests.world import BROKEN, COSTLIER, HARMLESS, LOOP, TIGHTER, dead_pid


def test_a_change_is_proposed_waived_activated_and_rolled_back(world, page):
    original = world.source().read_bytes()
    page.goto("/")
    link(page, LOOP).click()
    link(page, "Propose a change").click()
    expect(page.get_by_text("There is nothing to propose yet")).to_be_visible()
    expect(button(page, "Propose")).to_be_disabled()
    retype(page, *COSTLIER)
    expect(page.get_by_text("Needs 2 waivers")).to_be_visible()
    page.get_by_label("Your name").fill("pat")
    button(page, "Propose").click()

    expect(page.get_by_text("pat proposed this")).to_be_visible()
    sign(page, "alice", "a busy week")
    for inexact in (
        "",
        "budget-tokens",
        "budget-tokens, Budget-Wallclock",
        "budget-tokens budget-wallclock x",
    ):
        page.get_by_label("Waivers").fill(inexact)
        expect(button(page, "Activate")).to_be_disabled()
    page.get_by_label("Waivers").fill("budget-wallclock, budget-tokens")
    button(page, "Dry run").click()
    expect(page.get_by_text("It would be activated")).to_be_visible()
    assert world.source().read_bytes() == original
    button(page, "Activate").dblclick()
    expect(page.get_by_text("This is the installed revision")).to_be_visible()
    assert b"tokens: 200000" in world.source().read_bytes()

    button(page, "Roll back…").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("This restores the original spec")
    expect(dialog.locator(".code.added")).to_contain_text("tokens: 100000")
    sign(dialog, "bob", "too dear")
    button(dialog, "Roll back").click()
    expect(page.get_by_text("This revision was rolled back")).to_be_visible()
    expect(page.locator(".event")).to_contain_text(["bob rolled back", "alice activated"])
    assert world.source().read_bytes() == original

    link(page, LOOP).click()
    link(page, "Timeline").click()
    expect(page.locator(".event")).to_contain_text(
        ["bob rolled back", "alice activated", "installed the loop"]
    )
    expect(page.locator(".event blockquote")).to_have_text(["too dear", "a busy week"])
    expect(page.locator(".gate-list code")).to_have_text(["budget-tokens", "budget-wallclock"])
    world.assert_consistent()


def test_a_fatal_candidate_can_only_be_rejected_and_that_by_keyboard(world, page):
    candidate = world.propose(BROKEN)
    review(page, candidate)
    expect(page.get_by_text("Blocked by 1 fatal gate")).to_be_visible()
    expect(page.get_by_text("Give a reason")).to_be_visible()
    link(page, "Go to the decision").press("Enter")
    for words in ("alice", "it does not validate"):
        page.keyboard.press("Tab")
        page.keyboard.type(words)
    expect(button(page, "Activate")).to_be_disabled()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This candidate was rejected")).to_be_visible()
    assert world.show(candidate)["decision"]["actor"] == "alice"

    button(page, "Propose afresh").click()
    expect(page.locator(".notice", has_text="were rejected before")).to_contain_text("it does not validate")


def test_a_candidate_that_goes_stale_keeps_what_was_typed_and_cannot_be_activated(world, page):
    review(page, world.propose(HARMLESS))
    sign(page, "alice", "half a")
    expect(button(page, "Activate")).to_be_enabled()
    world.activate(TIGHTER)
    expect(button(page, "Activate")).to_be_disabled()
    expect(button(page, "Propose afresh")).to_be_visible()
    page.keyboard.type(" thought")
    page.reload()
    expect(page.get_by_label("Reason")).to_have_value("half a thought")


def test_a_refusal_stays_in_view_for_as_long_as_its_cause_lasts(world, page):
    page.set_viewport_size({"width": 960, "height": 600})
    review(page, world.propose(HARMLESS))
    sign(page, "alice", "fine")
    world.claim(os.getpid())
    button(page, "Activate").click()
    expect(page.get_by_text("Running now")).to_be_visible()
    error = page.locator("#decision .error")
    expect(error).to_contain_text("nightly-7")
    expect(error).to_be_in_viewport(ratio=0.9)
    world.claim(dead_pid())
    expect(error).to_be_hidden()


def test_a_rollback_never_undoes_a_revision_that_was_not_previewed(world, page):
    world.activate(HARMLESS)
    page.goto(LOOP_PAGE)
    button(page, "Roll back…").click()
    sign(page, "bob", "back")
    expect(button(page, "Roll back")).to_be_enabled()
    newer = world.activate(TIGHTER)
    button(page, "Roll back").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no longer the active revision")
    assert world.loop()["active"] == newer


def test_a_rollback_that_a_run_holds_up_goes_ahead_once_it_ends(world, page):
    world.activate(HARMLESS)
    world.claim(os.getpid())
    page.goto(LOOP_PAGE)
    button(page, "Roll back…").click()
    sign(page, "bob", "back")
    expect(page.get_by_role("dialog")).to_contain_text("nightly-7")
    expect(button(page, "Roll back")).to_be_disabled()
    world.claim(dead_pid())
    button(page, "Roll back").click()
    expect(page.locator(".candidate-row .state")).to_have_text("Rolled back")
    expect(page.get_by_role("main")).to_be_focused()
    assert "refused" not in world.types()


def test_outcomes_stand_beside_the_way_back_to_an_earlier_revision(world, page):
    world.activate(HARMLESS)
    world.activate(TIGHTER)
    for run, sample in enumerate(("completed", "completed", "failed at a cap")):
        world.journal(f"run-{run}", sample, at=time.time_ns() // 10**6 + 1000)
    page.goto(f"{LOOP_PAGE}/revisions")
    expect(page.locator(".outcome")).to_have_text(["2 completed, 1 capped", "no runs", "no runs"])
    button(page.get_by_role("row", name="Original spec"), "Roll back to this…").click()
    expect(page.get_by_role("dialog")).to_contain_text("It undoes 2 revisions")
    sign(page, "bob", "start again")
    button(page, "Roll back").click()
    expect(page.get_by_role("row", name="Original spec")).to_contain_text("Installed")
    expect(page.locator(".revisions .state")).to_have_text(["Rolled back"] * 2)


def test_a_double_tap_presses_one_button(world, page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.clock.set_fixed_time(time.time())  # However slow this machine is, the two taps are one gesture.
    review(page, world.propose(HARMLESS))
    sign(page, "alice", "no")
    button(page, "Reject").scroll_into_view_if_needed()
    spot = button(page, "Reject").bounding_box()
    page.touchscreen.tap(spot["x"] + 20, spot["y"] + 20)
    afresh = button(page, "Propose afresh")
    expect(afresh).to_be_visible()
    afresh.evaluate(
        "(it, top) => Object.assign(it.style, { position: 'fixed', inset: `${top}px 0 auto` })", spot["y"]
    )
    page.touchscreen.tap(spot["x"] + 22, spot["y"] + 21)
    expect(afresh).not_to_have_attribute("aria-busy", "true")
    page.reload()
    expect(page.get_by_text("This candidate was rejected")).to_be_visible()
    assert list(world.statuses().values()) == ["rejected"]
