import os
import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.corpus import PROJECT, rows
from tests.web.steps import LOOP_PAGE, button, link, review
from tests.world import BROKEN, HARMLESS, LOOP, TIGHTER

DIES_AT_THE_SOURCE = """
import os, sys
from evolve.cli.main import run
sys.addaudithook(lambda event, paths: event == "os.rename" and "loop.source" in str(paths[1]) and os._exit(1))
run(sys.argv[1:])
"""


def test_a_loop_that_awaits_its_import_says_so_and_then_shows_no_waiver_that_nobody_gave(empty, page):
    for row in rows("loopy-home"):
        path = empty.folder / row["path"].replace("home/", "state/")
        path.parent.mkdir(parents=True, exist_ok=True)
        unwaived = re.sub(r'("waivers": ?)\[[^]]*]', r"\1[]", row["text"])
        path.write_text(unwaived.replace("{ROOT}", str(empty.folder)))
    page.goto("/")
    expect(page.locator(".row")).to_contain_text("Needs import")
    expect(page.locator(".row")).not_to_contain_text("Original spec")
    link(page, "bare-minimum").click()
    expect(page.get_by_text("Its history is not imported yet")).to_be_visible()
    expect(button(page, "Propose a change")).to_be_disabled()
    empty.ok("audit", "import")
    expect(page.locator(".candidate-row:visible")).to_have_count(6)

    ((active,),) = empty.sql("SELECT candidate FROM loops")
    page.goto(f"/loops/bare-minimum/candidates/{active}")
    expect(page.locator(".gate", has_text="max-iterations").locator(".badge")).to_have_text("Not waived")


def test_stale_candidates_claim_no_pass_and_hide_no_fatal_gate(world, page):
    world.propose(HARMLESS)
    fatal = world.propose(BROKEN)
    world.hand_edit(TIGHTER)
    page.goto(LOOP_PAGE)
    expect(page.locator(".row-side .badge")).to_have_text(["Stale", "Fatal", "Stale"])
    review(page, fatal)
    expect(page.locator(".verdict")).to_contain_text(["Settle the drift first", "Blocked by 1 fatal gate"])
    expect(button(page, "Propose afresh")).to_be_disabled()


def test_an_interrupted_activation_is_the_first_thing_said(world, page):
    candidate = world.propose(HARMLESS)
    approve = ("evolve", "approve", LOOP, candidate, "--reason", "fine")
    subprocess.run(
        [sys.executable, "-c", DIES_AT_THE_SOURCE, *approve], env=os.environ | world.env, cwd=PROJECT
    )
    review(page, candidate)
    expect(page.locator(".verdict").first).to_contain_text("Its activation is unfinished")


def test_a_redacted_candidate_is_marked_and_cannot_be_reused(world, page):
    candidate = world.propose(HARMLESS)
    world.ok("evolve", "reject", LOOP, candidate, "--reason", "a secret")
    world.ok("audit", "redact", LOOP, candidate, "--reason", "a secret")
    page.goto(LOOP_PAGE)
    expect(page.locator(".row-side .badge")).to_have_text("Redacted")
    review(page, candidate)
    expect(page.get_by_text("Its files were redacted")).to_be_visible()
    expect(button(page, "Propose afresh")).to_be_disabled()


def test_open_pages_notice_a_file_that_is_damaged_and_then_mended(world, page):
    candidate = world.propose(HARMLESS)
    evidence = world.stored(candidate, "evidence.json")
    whole = evidence.read_bytes()
    listing = page.context.new_page()
    listing.goto(LOOP_PAGE)
    review(page, candidate)
    page.get_by_label("Reason").fill("fine")

    evidence.unlink()
    expect(listing.locator(".row-side .badge")).to_have_text("Damaged")
    expect(page.get_by_text("Its files cannot be trusted")).to_be_visible()
    expect(button(page, "Reject")).to_be_enabled()
    expect(button(page, "Activate")).to_be_disabled()
    evidence.write_bytes(whole)
    expect(listing.locator(".row-side .badge")).to_have_text("No gates")
    expect(button(page, "Activate")).to_be_enabled()
