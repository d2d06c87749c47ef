from playwright.sync_api import expect

from tests.web.steps import LOOP_PAGE, button, dialog, review, sign, sign_in_as
from tests.world import HARMLESS, LOOP, TIGHTER, TIGHTEST


def expect_off(scope, name, why):
    """The reason stands beside the button, since a phone shows no tooltip."""
    off = button(scope, name)
    expect(off).to_be_disabled()
    beside = off.locator("xpath=ancestor::*[.//p[contains(@class, 'hint')]][1]")
    expect(beside.locator("p.hint:visible", has_text=why).first).to_be_visible()


def test_a_viewer_is_told_why_each_button_is_off(world, page):
    world.activate(HARMLESS)
    candidate = world.propose(TIGHTER)
    world.propose(TIGHTEST)
    sign_in_as(page, world, "vera", "viewer")
    pages = {
        "": ("Propose a change", "Hold…", "Retire a run…", "Roll back…", "Reject many…"),
        "/revisions": ("Roll back to this…",),
        "/propose": ("Propose",),
        f"/candidates/{candidate}": ("Activate", "Reject", "Dry run", "Edit as a new proposal", "Withdraw…"),
    }
    for path, names in pages.items():
        page.goto(LOOP_PAGE + path)
        for name in names:
            expect_off(page, name, "This takes the")
    world.hand_edit(TIGHTER)
    button(page, "Review the drift").click()
    for name in ("Adopt as a candidate", "Restore the recorded revision"):
        expect_off(dialog(page), name, "This takes the")


def test_an_uninstalled_loop_offers_nothing_that_would_fail(world, page):
    candidate = world.propose(HARMLESS)
    world.ok("uninstall", LOOP)
    for path, name in (
        ("", "Propose a change"),
        ("/propose", "Propose"),
        (f"/candidates/{candidate}", "Reject"),
    ):
        page.goto(LOOP_PAGE + path)
        expect_off(page, name, "This loop is uninstalled")


def test_a_named_token_fixes_the_name_and_an_author_is_no_second_person(world, page):
    world.ok("policy", "set", LOOP, "second-person", "on")
    candidate = world.propose(HARMLESS, actor="pat")
    review(page, candidate)
    sign(page, " Pat", "my own")
    expect_off(page, "Activate", "someone other than its author")

    world.activate(TIGHTER)
    sign_in_as(page, world, "alice", "approver")
    review(page, candidate)
    expect(page.get_by_label("Your name")).to_have_value("alice")
    expect(page.get_by_label("Your name")).not_to_be_editable()
    button(page, "Propose afresh").click()
    expect(page.locator(".byline")).to_contain_text("from the work of pat")
    page.get_by_label("Reason").fill("I only pressed the button")
    button(page, "Activate").click()
    expect(page.get_by_text("This is the installed revision")).to_be_visible()


def test_a_proposer_withdraws_only_their_own_candidate(world, page):
    theirs, own = world.propose(HARMLESS, actor="pat"), world.propose(TIGHTER, actor="agent")
    sign_in_as(page, world, "agent", "proposer")
    review(page, theirs)
    expect_off(page, "Withdraw…", "Only its author")
    expect_off(page, "Activate", "This takes the approver role")
    world.activate(TIGHTEST)
    afresh = world.ok("evolve", "propose", LOOP, "--from", theirs, "--actor", "agent").out.split("\t")[0]
    review(page, afresh)
    expect_off(page, "Withdraw…", "Only its author")
    review(page, own)
    button(page, "Withdraw…").click()
    button(dialog(page), "Withdraw").click()
    expect(page.locator(".byline .state")).to_have_text("Withdrawn")
    assert [world.statuses()[each] for each in (theirs, afresh, own)] == [
        "candidate",
        "candidate",
        "rejected",
    ]
