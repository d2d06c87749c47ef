import time

from playwright.sync_api import expect

from evolve.api import daemon
from tests.web.steps import LOOP_PAGE, button, notice, retype, review, sign
from tests.world import HARMLESS, LOOP


def test_the_page_waits_out_a_stopped_server_and_keeps_what_was_typed(world, server, page):
    review(page, world.propose(HARMLESS))
    sign(page, "alice", "fine")
    daemon.stop(world.home)
    expect(page.locator("#connection")).to_contain_text("The server is not answering")
    button(page, "Dry run").click()
    expect(page.locator("#decision .error")).to_contain_text("Start it with")
    button(page, "Activate").click()
    expect(notice(page, "may or may not have taken effect")).to_be_visible()
    daemon.start_background(world.home, server.port)
    expect(page.get_by_text("not answering")).to_have_count(0)
    button(page, "Activate").click()
    expect(page.get_by_text("This is the installed revision")).to_be_visible()


def test_a_draft_typed_while_the_server_is_down_is_checked_once_it_is_back(world, server, page):
    page.goto(f"{LOOP_PAGE}/propose")
    expect(page.get_by_text("No changes yet")).to_be_visible()
    daemon.stop(world.home)
    retype(page, *HARMLESS)
    expect(page.get_by_text("Not checked yet")).to_be_visible()
    daemon.start_background(world.home, server.port)
    expect(page.get_by_text("No gates raised")).to_be_visible()


def test_ten_open_tabs_all_follow_a_change(world, page):
    tabs = [page, *(page.context.new_page() for _ in range(9))]
    for tab in tabs:
        tab.goto(LOOP_PAGE)
    world.propose(HARMLESS)
    for tab in tabs:
        expect(tab.locator(".candidate-row")).to_have_count(1)


def test_an_address_that_names_nothing_says_so(world, page):
    for path in (
        "/nothing",
        f"/no/{LOOP}",
        "/loops/nowhere",
        f"{LOOP_PAGE}/candidates/nothing",
        f"{LOOP_PAGE}/nothing",
    ):
        page.goto(path)
        expect(page.get_by_role("heading", name="Not found", level=1)).to_be_visible()


def test_a_limit_is_explained_until_its_time_is_up(world, page):
    limited = {"error": "too many proposals", "code": "too-many-proposals", "hint": "try again in a minute"}
    page.route(
        "**/candidates", lambda route: route.fulfill(status=429, json=limited, headers={"Retry-After": "60"})
    )
    page.goto(f"{LOOP_PAGE}/propose")
    retype(page, *HARMLESS)
    button(page, "Propose").click()
    expect(notice(page, "Too many proposals")).to_contain_text("Try again in a minute")
    page.clock.set_system_time(time.time() + 61)
    expect(notice(page, "Too many proposals")).to_be_hidden()
