import csv
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.web.steps import LOOP_PAGE, button, link
from tests.world import COSTLIER, HARMLESS, LOOP


def test_the_record_of_every_loop_is_filtered_by_actor_gate_type_and_date(world, page):
    world.install("gone")
    world.activate(HARMLESS, loop="gone", actor="bob")
    world.ok("uninstall", "gone")
    world.activate(COSTLIER, waive="budget-tokens,budget-wallclock")
    events = page.locator(".event-text > p:first-child")
    page.goto("/audit")
    expect(events).to_contain_text(["alice activated", "uninstalled", "bob activated", "gone", LOOP])

    link(page, "bob").click()
    expect(events).to_have_count(1)
    page.get_by_label("Actor").fill("")
    page.get_by_label("Gate").select_option("budget-tokens")
    expect(events).to_contain_text(["alice", "pat proposed"])
    page.get_by_label("Type").select_option("proposed")
    expect(events).to_have_count(1)

    today = date.today()
    page.get_by_label("From").fill(str(today + timedelta(days=2)))
    expect(page.get_by_text("No event matches")).to_be_visible()
    for label in ("From", "To"):
        page.get_by_label(label, exact=True).fill(str(today))
    page.reload()
    expect(events).to_have_count(1)
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    (row,) = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    assert (row["actor"], row["loop"]) == ("pat", LOOP)


def test_the_timeline_prints_dates_and_keeps_the_case_of_names(world, page):
    world.journal("default", "failed at a cap")
    world.ok("retire", LOOP, "default", "--reason", "it is stuck")
    page.goto(f"{LOOP_PAGE}/timeline")
    today = date.today()
    expect(page.locator(".event time").first).to_contain_text(f"{today:%b} {today.day}, {today.year}")
    expect(page.locator(".event-text > .muted").first).to_have_text("run default")
