from playwright.sync_api import expect

from tests.web.steps import LOOP_PAGE, button, dialog, link, notice, review, sign
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER, TIGHTEST


def test_the_inbox_holds_what_waits_in_every_loop(world, page):
    for loop in ("drifted", "other"):
        world.install(loop)
    world.hand_edit(TIGHTER, loop="drifted")
    world.ok("evolve", "propose", LOOP, world.draft(COSTLIER), "--reason", "a busy week")
    waiting = world.propose(HARMLESS, loop="other")
    page.goto("/inbox")
    expect(page.get_by_role("heading", level=2)).to_contain_text(["need attention", "other", LOOP])
    expect(page.locator(".loop-name")).to_have_text(["drifted"])
    expect(page.locator(".candidate-row")).to_contain_text(["No gates", "a busy week"])
    world.ok("evolve", "reject", "other", waiting, "--reason", "no")
    expect(page.get_by_text("1 candidate waiting")).to_be_visible()


def test_one_loops_flood_hides_no_other_loops_candidate(world, page):
    world.install("quiet")
    world.ok("evolve", "propose", "quiet", world.draft(HARMLESS, loop="quiet"), "--reason", "the first")
    for number in range(101):
        world.propose(("max_files: 50", f"max_files: {100 + number}"))
    for path, shown in (("/", 3), ("/inbox", 5)):
        page.goto(path)
        expect(page.get_by_text("the first")).to_be_visible()
        expect(page.locator(".candidate-row")).to_have_count(shown + 1)
        expect(page.locator(".more")).to_have_text([f"{101 - shown} more to review"])
    expect(page.get_by_text("102 candidates waiting")).to_be_visible()
    link(page, "96 more to review").click()
    expect(page.locator(".candidate-row")).to_have_count(20)


def test_rejecting_many_spares_what_was_unticked_or_never_shown(world, page):
    flood = [world.propose(edit, actor="agent") for edit in (HARMLESS, TIGHTER, TIGHTEST)]
    world.propose(COSTLIER, actor="pat")
    page.goto("/inbox")
    button(page, "Reject many…").click()
    expect(dialog(page).get_by_role("checkbox")).to_have_count(4)
    expect(dialog(page).locator(".badge")).to_have_text(["2 waivers", *["No gates"] * 3])
    page.get_by_label("Which").select_option("Proposed by agent")
    expect(dialog(page).get_by_role("checkbox")).to_have_count(3)
    dialog(page).get_by_role("checkbox").first.uncheck()
    world.propose(HARMLESS, TIGHTER, actor="agent")
    sign(dialog(page), "alice", "a flood")
    button(page, "Reject the ticked ones").click()
    expect(page.get_by_text("Rejected 2 candidates")).to_be_visible()
    assert {name for name, status in world.statuses().items() if status == "rejected"} == set(flood[:2])


def test_proposing_afresh_carries_the_change_and_replaces_the_stale_one(world, page):
    stale = world.propose(HARMLESS)
    world.activate(TIGHTER)
    review(page, stale)
    button(page, "Propose afresh").click()
    expect(notice(page, "Proposed afresh from")).to_be_visible()
    expect(page.locator(".change .path-name")).to_have_text(["caps.max_iterations"])
    page.go_back()
    expect(page.locator(".byline .state")).to_have_text("Replaced")
    expect(page.get_by_role("button", name="Activate").or_(button(page, "Propose afresh"))).to_have_count(0)
    link(page, LOOP).click()
    expect(page.locator(".candidate-row .state")).to_have_text(["Pending", "Active", "Replaced"])


def test_a_conflict_shows_its_lines_and_the_old_text_says_first_what_it_takes_back(world, page):
    stale = world.propose((HARMLESS[0], "max_iterations: 20"))
    world.activate(HARMLESS, TIGHTER, actor="bob")
    review(page, stale)
    button(page, "Propose afresh").click()
    expect(page.locator(".error .output")).to_contain_text("max_iterations: 30")
    button(page, "Propose its old text, unmerged").click()
    expect(page.locator(".verdict").first).to_contain_text("It takes back part of a recent change")
    expect(page.locator(".verdict").first).to_contain_text("activated by bob")
    page.goto(LOOP_PAGE)
    expect(page.locator(".candidate-row").first).to_contain_text("Takes back a change")
