from playwright.sync_api import expect

from evolve.api import daemon
from evolve.service.settings.tokens import owner_token
from tests.api.client import named_token
from tests.serving import serving
from tests.web.steps import LOOP_PAGE, button, editor, link, retype, review, sign, sign_in_as
from tests.world import COSTLIER, HARMLESS, LOOP, World

FORM = "Sign in to the control center"


def test_signing_in_and_out_leaves_no_token_in_the_address(world, server, page):
    page.goto("/?token=wrong")
    expect(page.get_by_text("The token in that link is not valid")).to_be_visible()
    expect(page).to_have_url("/")
    page.goto(daemon.link(world.home, server))
    link(page, LOOP).click()

    button(page, "Sign out").click()
    page.get_by_label("Token").fill("wrong ✓")
    button(page, "Sign in").click()
    expect(page.locator(".sign-in .errors")).to_have_text("That token is not valid here.")
    page.get_by_label("Token").fill(owner_token(world.home))
    button(page, "Sign in").click()
    expect(page.get_by_text("No candidates yet")).to_be_visible()
    expect(page).to_have_url(LOOP_PAGE)


def test_a_server_on_another_port_gets_no_token_and_signs_nobody_out(world, server, page, tmp_path_factory):
    page.goto(daemon.link(world.home, server))
    expect(link(page, LOOP)).to_be_visible()
    assert page.context.cookies() == []
    other = World(tmp_path_factory.mktemp("other"))
    with serving(other) as second:
        page.goto(f"http://127.0.0.1:{second.port}/")
        expect(page.get_by_text(FORM)).to_be_visible()
        page.goto(daemon.link(other.home, second))
        expect(page.get_by_text("No loops yet")).to_be_visible()
    page.goto("/")
    expect(link(page, LOOP)).to_be_visible()


def test_nothing_of_one_person_is_left_for_the_next(world, server, page):
    candidate = world.propose(COSTLIER)
    sign_in_as(page, world, "alice", "approver")
    page.goto(f"{LOOP_PAGE}/propose")
    retype(page, *HARMLESS)
    review(page, candidate)
    page.get_by_label("Reason").fill("hers")
    page.get_by_label("Waivers").fill("budget-tokens")

    page.context.new_page().goto(daemon.link(world.home, server))
    expect(page.get_by_label("Your name")).to_be_editable()
    expect(page.get_by_label("Your name")).not_to_have_value("alice")
    for label in ("Reason", "Waivers"):
        expect(page.get_by_label(label)).to_be_empty()
    page.goto(f"{LOOP_PAGE}/propose")
    expect(editor(page)).to_have_value(world.source().read_text())


def test_signing_out_needs_no_server_and_forgets_what_was_typed_in_every_tab(world, server, page):
    other = page.context.new_page()
    review(other, world.propose(HARMLESS))
    sign(other, "bob", "his")
    page.goto("/")
    expect(link(page, LOOP)).to_be_visible()
    page.context.set_offline(True)
    button(page, "Sign out").click()
    for tab in (page, other):
        expect(tab.get_by_text(FORM)).to_be_visible()

    page.context.set_offline(False)
    page.goto(daemon.link(world.home, server))
    expect(other.get_by_label("Reason")).to_be_empty()
    expect(other.get_by_label("Your name")).not_to_have_value("bob")


def test_a_revoked_person_is_told_why_and_so_is_whoever_opens_their_link(world, server, page):
    token = named_token(world, "alice", "approver")
    page.goto(f"/?token={token}")
    expect(link(page, LOOP)).to_be_visible()
    world.ok("token", "revoke", "alice")
    expect(page.locator(".sign-in")).to_contain_text("revoked")
    expect(page.get_by_text(LOOP)).to_have_count(0)

    page.goto(daemon.link(world.home, server))
    expect(link(page, LOOP)).to_be_visible()
    page.goto(f"/?token={token}")
    expect(page.locator(".sign-in")).to_contain_text("The token in that link was revoked")


def test_a_token_that_is_kept_to_a_loop_sees_no_other(world, page):
    world.install("other")
    world.propose(HARMLESS, loop="other")
    sign_in_as(page, world, "agent", "proposer", LOOP)
    expect(page.locator(".loop-name")).to_have_text([LOOP])
    link(page, "Inbox").click()
    expect(page.get_by_text("Nothing waits for you")).to_be_visible()
    link(page, "Audit").click()
    expect(page.locator(".event")).to_have_count(1)
