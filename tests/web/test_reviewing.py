from playwright.sync_api import expect

from tests.corpus import base, edited
from tests.service.test_settings import NEVER_REPAIRS, fixture_file
from tests.web.steps import LOOP_PAGE, button, link, review, sign
from tests.world import COSTLIER, HARMLESS, LOOP

PROMPT = "The rollout is red (attempt ${state.attempts}). Make the smallest safe fix."


def test_each_change_says_why_it_is_safe_or_which_gate_names_it(world, page):
    review(page, world.propose(HARMLESS, ("usd: 4", "usd: 9")))
    expect(page.locator(".account .badge")).to_have_text(["Tighter", "Gated"])
    expect(page.locator(".account")).to_contain_text(["lower", "budget-usd"])


def test_a_gate_stays_waived_after_a_rollback_and_a_rejected_one_never_was(world, page):
    rejected = world.propose(COSTLIER)
    world.ok("evolve", "reject", LOOP, rejected, "--reason", "no")
    undone = world.activate(COSTLIER, waive="budget-tokens,budget-wallclock")
    world.ok("evolve", "rollback", LOOP, "--reason", "no")
    for candidate, label in ((undone, "Waived"), (rejected, "Needs a waiver")):
        review(page, candidate)
        expect(page.locator(".gate-heading .badge")).to_have_text([label] * 2)


def test_a_deletion_leads_to_the_line_that_was_deleted(world, page):
    review(page, world.propose(("notify: { policy: on-failure, channels: [ops] }\n", "")))
    button(page.locator(".gate", has_text="notification-removed"), "old line 57").click()
    expect(page.locator("tr.revealed .code.removed")).to_contain_text("notify:")


def test_a_reworded_prompt_leads_to_the_words_that_changed(empty, page):
    empty.install(
        spec=edited(base(LOOP), (f'"{PROMPT}"', "|\n      One.\n      Two.\n      Never touch prod."))
    )
    review(page, empty.propose(("Never", "Always")))
    gate = page.locator(".gate", has_text="instructions-changed")
    expect(gate).not_to_contain_text("→")
    button(gate, "line 31").click()
    expect(page.locator("tr.revealed ins")).to_have_text("Always")


def test_a_changed_line_faces_its_own_old_self_with_only_the_changed_words_marked(world, page):
    reworded = PROMPT.replace("red", "down").replace("safe", "sound")
    edits = (("    allowed-tools: [Read, Edit]\n", ""), (PROMPT, reworded), ("[ops]", "[ops, dev]"))
    review(page, world.propose(*edits))
    rows = page.locator("tr", has=page.locator(".code.added"))
    expect(rows.locator("del")).to_have_text(["red", "safe"])
    expect(rows.locator("ins")).to_have_text(["down", "sound", ", dev"])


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
        expect(page.locator(place).first).to_contain_text("echo `whoami`")
    world.ok("policy", "set", LOOP, "rebuild", "make `whoami`", "--reason", "ours")
    page.goto(f"{LOOP_PAGE}/timeline")
    expect(page.locator(".event").first).to_contain_text("make `whoami`")


def test_a_huge_diff_says_that_it_holds_changes_back(world, page):
    review(page, world.propose(("pattern:", "# more\n" * 3000 + "pattern:")))
    page.get_by_role("button", name="of them changed").click()
    expect(page.get_by_role("button", name="1,003 of them changed")).to_be_visible()


def test_a_failed_scenario_shows_under_verification(world, page):
    crash = "{ id: each, when: \"${state.status == 'red'}\", kind: reduce, over: state.attempts, body: [%s] }"
    step = crash % "{ id: nap, kind: sleep, for: 1s }"
    review(page, world.propose(("  - id: wait\n", f"  - {step}\n  - id: wait\n")))
    expect(page.locator(".verdict")).to_contain_text("verification")
    expect(page.locator(".properties .bad")).to_have_text("A scenario fails")


def test_a_fixture_added_since_takes_the_pass_away(world, page):
    review(page, world.propose(NEVER_REPAIRS))
    sign(page, "alice", "fine")
    world.ok("fixtures", "add", LOOP, fixture_file(world))
    expect(page.locator(".verdict")).to_contain_text("It fails a fixture that was added since")
    expect(page.locator(".fixture")).to_contain_text("Failedrepairs-once")
    expect(button(page, "Activate")).to_be_disabled()


def test_a_verdict_of_older_rules_is_no_pass(world, page, monkeypatch):
    monkeypatch.setattr("evolve.service.proposals.RULES_VERSION", 1)
    review(page, world.propose(HARMLESS))
    expect(page.locator(".verdict")).to_contain_text("Judged under other rules")
    button(page, "Propose afresh").click()
    expect(page.locator(".verdict")).to_contain_text("No gates raised")
