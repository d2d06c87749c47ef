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
    for _ in range(20):
        api.propose(COSTLIER)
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


def test_a_finding_has_its_witness_and_leads_to_its_line(world, page):
    review(page, world.propose(("errors < 5", "errors <= 5")))
    gate = page.locator(".gate", has_text="termination-predicate")
    expect(gate).to_contain_text("state.errors = 5")
    expect(gate).not_to_contain_text("→")
    for place in (gate, page.locator(".change")):
        expect(place.locator(".verbatim")).to_contain_text(["errors < 5", "errors <= 5"])
    button(gate, "line 44").click()
    expect(page.locator("tr.revealed .code")).to_contain_text(["errors < 5", "errors <= 5"])
    expect(page.locator("tr.revealed")).to_be_in_viewport()
    button(page, "Show 40 unchanged lines").click()
    expect(page.locator(".code").first).to_have_text('loopspec: "0.1"')
    link(gate, "termination-predicate").click()
    expect(page.locator("#termination-predicate")).to_be_in_viewport()


def test_backticks_in_a_command_stay_in_sight(world, page):
    review(
        page, world.propose(("terminate:", "  - { id: more, kind: shell, cmd: echo `whoami` }\nterminate:"))
    )
    for place in (".finding", ".line-note"):
        expect(page.locator(place)).to_contain_text("echo `whoami`")
    world.ok("policy", "set", LOOP, "rebuild", "make `whoami`", "--reason", "ours")
    page.goto(f"{LOOP_PAGE}/timeline")
    expect(page.locator(".moment").first).to_contain_text("make `whoami`")


def test_a_huge_diff_says_that_it_holds_changes_back(world, page):
    review(page, world.propose(("pattern:", "# more\n" * 3000 + "pattern:")))
    page.get_by_role("button", name="of them changed").click()
    expect(page.get_by_role("button", name="1,003 of them changed")).to_be_visible()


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


def test_no_view_is_wider_than_a_phone(world, page):
    world.activate(HARMLESS)
    candidate = world.propose(COSTLIER, (PROMPT, "x" * 300), actor="y" * 200)
    page.set_viewport_size({"width": 360, "height": 740})
    tabs = ("", "/revisions", "/timeline", "/compare", "/spec", "/propose", f"/candidates/{candidate}")
    for path in ("/", "/gates", *(LOOP_PAGE + tab for tab in tabs)):
        page.goto(path)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.locator(".loading:visible")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
