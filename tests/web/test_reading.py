import re

from playwright.sync_api import expect

from tests.api.client import Client
from tests.web.steps import LOOP_PAGE, button, link, review
from tests.world import COSTLIER, HARMLESS, LOOP, TIGHTER

MARKUP = "<img src=x onerror=alert(1)>"
PROMPT = "Make the smallest safe fix."


def test_the_overview_follows_changes_made_elsewhere(empty, page):
    page.goto("/")
    expect(page.get_by_text("No loops yet")).to_be_visible()
    empty.install()
    empty.install("other")
    empty.propose(HARMLESS)
    empty.hand_edit(TIGHTER, loop="other")
    expect(page.locator(".row", has=link(page, LOOP))).to_contain_text("1 to review")
    page.get_by_role("button", name="Drifted").click()
    expect(page.locator(".loop-name")).to_have_text(["other"])


def test_the_most_pressing_loop_comes_first(empty, page):
    for loop in ("a-quiet", "b-pending", "c-drifted"):
        empty.install(loop)
    empty.propose(HARMLESS, loop="b-pending")
    empty.hand_edit(TIGHTER, loop="c-drifted")
    page.goto("/")
    expect(page.locator(".loop-name")).to_have_text(["c-drifted", "b-pending", "a-quiet"])
    expect(page.locator(".row-score")).to_have_text("Score 100")


def test_candidates_are_filtered_by_state_and_paged(world, page):
    api = Client(world)
    api.decide(api.propose(HARMLESS)["id"], "reject")
    for activated in (HARMLESS, TIGHTER, ("max: 2,", "max: 1,")):
        world.activate(activated)
    world.ok("evolve", "rollback", LOOP, "--reason", "no")
    for tokens in range(20):
        api.propose(("tokens: 100000", f"tokens: {tokens + 1}"))
    page.goto(LOOP_PAGE)
    states = page.locator(".candidate-row .state")
    expect(states).to_have_text(["Pending"] * 20)
    link(page, "Older").click()
    expect(states).to_have_text(["Rolled back", "Active", "Superseded", "Rejected"])
    link(page, "Rejected").click()
    expect(states).to_have_text(["Rejected"])
    expect(link(page, "Rejected")).to_be_focused()
    page.go_back()
    expect(states).to_have_count(4)


def test_the_decision_is_in_view_on_a_small_laptop(world, page):
    page.set_viewport_size({"width": 1024, "height": 600})
    review(page, world.propose(COSTLIER))
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    expect(button(page, "Activate")).to_be_in_viewport(ratio=1)


def test_any_two_revisions_are_compared(world, page):
    world.activate(HARMLESS)
    pending = world.propose(TIGHTER)
    page.goto(f"{LOOP_PAGE}/compare")
    expect(page.locator(".change .path-name")).to_have_text(["caps.max_iterations"])
    page.get_by_role("combobox", name="To").select_option(pending)
    expect(page.locator(".change")).to_have_count(2)
    page.reload()
    expect(page.locator(".change")).to_have_count(2)
    button(page, "Unified").click()
    expect(page.locator(".diff th :is(del, ins)")).to_contain_text(["Original spec", pending[-15:]])
    page.get_by_role("combobox", name="To").select_option("original")
    expect(page.locator("main .card")).to_have_text(["loop.source.yamlThe two files are identical."])


def test_markup_stays_text_and_invisible_characters_are_shown(world, page):
    hidden = "\u202e\u200b\U000e0041"
    candidate = world.propose((PROMPT, f"{MARKUP}{hidden}"), actor=f"{MARKUP}{hidden}")
    world.ok("evolve", "reject", LOOP, candidate, "--reason", f"{MARKUP}{hidden}")
    shown = f"{MARKUP}U+202E U+200B U+E0041"
    places = {
        f"/candidates/{candidate}": (".byline", "blockquote", ".change", ".code.added"),
        "/timeline": ("blockquote",),
        "": (".candidate-row",),
    }
    for path, selectors in places.items():
        page.goto(LOOP_PAGE + path)
        for selector in selectors:
            expect(page.locator(selector)).to_contain_text(shown)
        expect(page.locator("main img")).to_have_count(0)
        assert not set(hidden) & set(page.locator("body").text_content())

    emoji = "👩\u200d💻 1\ufe0f\u20e3 ⭐\ufe0f 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    world.ok("hold", LOOP, "--reason", f"{emoji} 👩\u200d🍌 🏴\U000e0041\U000e007f")
    expect(page.locator("blockquote")).to_contain_text(emoji)
    expect(page.locator("blockquote .unseen")).to_have_text(["U+200D", "U+E0041 U+E007F"])


def test_no_view_is_wider_than_a_phone(world, page):
    world.activate(HARMLESS)
    candidate = world.propose(COSTLIER, (PROMPT, "x" * 300), actor="y" * 200)
    page.set_viewport_size({"width": 360, "height": 740})
    tabs = ("", "/revisions", "/timeline", "/compare", "/spec", "/propose", f"/candidates/{candidate}")
    for path in ("/", "/inbox", "/audit", "/gates", *(LOOP_PAGE + tab for tab in tabs)):
        page.goto(path)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.locator(".loading:visible")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path


def test_back_keeps_the_search_the_filter_and_the_place(empty, page):
    for loop in ("a", "b", "team-quiet", *(f"team-{n}" for n in range(3))):
        empty.install(loop)
        if loop != "team-quiet":
            empty.hand_edit(TIGHTER, loop=loop)
    page.set_viewport_size({"width": 390, "height": 300})
    page.goto("/")
    page.get_by_label("Find a loop").fill("team")
    page.get_by_role("button", name="Drifted").click()
    link(page, "team-2").scroll_into_view_if_needed()
    scrolled = page.evaluate("scrollY")
    link(page, "team-2").press("Enter")
    expect(page.get_by_text("No candidates yet")).to_be_visible()
    page.go_back()
    expect(page.locator(".loop-name")).to_have_text(["team-0", "team-1", "team-2"])
    expect(link(page, "team-2")).to_be_in_viewport()
    assert page.evaluate("scrollY") == scrolled > 0


def test_every_revision_can_be_compared_and_has_a_name_of_its_own(world, page):
    first = world.activate(HARMLESS)
    world.ok("evolve", "rollback", LOOP, "--reason", "no")
    twin = world.activate(HARMLESS)
    page.route(
        "**/candidates?*",
        lambda route: route.continue_(url=route.request.url.replace("limit=100", "limit=1")),
    )
    page.goto(f"{LOOP_PAGE}/compare")
    options = page.get_by_role("combobox", name="From").locator("option")
    expect(options).to_have_text(
        ["Installed spec", "Original spec", re.compile(twin[-15:]), re.compile(first[-15:])]
    )


def test_the_actions_of_a_revision_are_in_view_at_every_width(world, page):
    world.activate(HARMLESS)
    world.activate(TIGHTER)
    page.goto(f"{LOOP_PAGE}/revisions")
    for width in (360, 900, 1100, 1190, 1320):
        page.set_viewport_size({"width": width, "height": 1400})
        expect(button(page, "Roll back to this…").first).to_be_in_viewport(ratio=1)
