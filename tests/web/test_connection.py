from playwright.sync_api import expect

from evolve.api import daemon
from evolve.service.settings.tokens import owner_token
from tests.api.client import serving
from tests.web.steps import LOOP_PAGE, button, link, retype, review, sign
from tests.world import HARMLESS, LOOP, World


def test_signing_in_and_out_leaves_no_token_in_the_address(world, server, page):
    page.context.clear_cookies()
    page.goto("/?token=wrong")
    expect(page.get_by_text("Sign in to the control center")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("The token in that link is not valid")
    expect(page).to_have_url("/")
    page.goto(daemon.link(world.home, server))
    expect(page).to_have_url("/")
    link(page, LOOP).click()

    button(page, "Sign out").click()
    page.get_by_label("Token").fill("wrong")
    button(page, "Sign in").click()
    expect(page.get_by_text("That token is not valid here")).to_be_visible()
    page.get_by_label("Token").fill(owner_token(world.home))
    button(page, "Sign in").click()
    expect(page.get_by_text("No candidates yet")).to_be_visible()
    expect(page).to_have_url(LOOP_PAGE)


def test_signing_in_to_a_server_on_another_port_does_not_sign_this_one_out(world, page, tmp_path_factory):
    page.goto("/")
    expect(link(page, LOOP)).to_be_visible()
    other = World(tmp_path_factory.mktemp("other"))
    with serving(other) as second:
        page.goto(daemon.link(other.home, second))
        expect(page.get_by_text("No loops yet")).to_be_visible()
        page.goto("/")
        expect(link(page, LOOP)).to_be_visible()


def test_the_page_waits_out_a_stopped_server_and_keeps_what_was_typed(world, server, page):
    review(page, world.propose(HARMLESS))
    sign(page, "alice", "fine")
    daemon.stop(world.home)
    expect(page.locator("#connection")).to_contain_text("The server is not answering")
    daemon.start_background(world.home, server.port)
    expect(page.locator("#connection")).to_be_empty()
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
        expect(page.get_by_role("heading", name="Not found")).to_be_visible()
