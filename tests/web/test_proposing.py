import re

from playwright.sync_api import expect

from tests.corpus import base
from tests.web.steps import LOOP_PAGE, button, choose_file, editor, link, notice, paste, retype
from tests.world import HARMLESS, LOOP, TIGHTER

PROPOSE = f"{LOOP_PAGE}/propose"


def proposed_bytes(world, page):
    button(page, "Propose").click()
    page.wait_for_url("**/candidates/*")
    return world.stored(page.url.rpartition("/")[2], "candidate.yaml").read_bytes()


def test_a_problem_is_shown_at_its_line_and_the_draft_outlives_other_changes(world, page):
    page.goto(PROPOSE)
    retype(page, "kind: sleep", "kind: slep")
    expect(page.locator(".editor-lines > .bad")).to_have_text("    kind: slep")
    button(page.locator(".finding"), "line 40").click()
    page.keyboard.type("HERE")
    assert "kind: HEREslep" in editor(page).input_value()

    world.activate(TIGHTER)
    page.reload()
    expect(editor(page)).to_have_value(re.compile("HEREslep"))
    assert len(world.statuses()) == 1


def test_a_replaced_draft_outlives_undo_another_file_a_reload_and_back(world, page):
    page.goto(PROPOSE)
    retype(page, *HARMLESS)
    mine = editor(page).input_value()
    button(page, "Start over").click()
    expect(editor(page)).to_have_value(world.source().read_text())
    editor(page).press("Control+z")
    expect(editor(page)).to_have_value(mine)

    for content in ("first: file", "second: file"):
        choose_file(page, content.encode())
        expect(editor(page)).to_have_value(content)
    editor(page).press("x")
    page.reload()
    link(page, LOOP).click()
    page.go_back()
    button(page.locator(".row", has_text="From the installed spec"), "Bring back").click()
    expect(editor(page)).to_have_value(mine)
    expect(button(page, "Bring back")).to_have_count(2)


def test_a_draft_is_merged_with_what_was_installed_meanwhile_and_carries_its_reason(world, page):
    page.goto(PROPOSE)
    retype(page, *HARMLESS)
    page.get_by_label("Reason").fill("it never needs forty")
    world.activate(TIGHTER)
    expect(page.get_by_text("Your change will be merged with it")).to_be_visible()
    assert proposed_bytes(world, page) == world.draft(HARMLESS).read_bytes()
    expect(page.locator(".reason blockquote")).to_have_text("it never needs forty")
    expect(notice(page, "its change was merged")).to_be_visible()


def test_a_draft_in_conflict_shows_the_lines_and_what_keeping_it_takes_back(world, page):
    page.goto(PROPOSE)
    retype(page, HARMLESS[0], "max_iterations: 20")
    world.activate(HARMLESS)
    expect(page.locator(".error .output")).to_contain_text("max_iterations: 30")
    button(page, "Keep my text, unmerged").click()
    expect(page.get_by_text("No gates raised")).to_be_visible()
    assert b"max_iterations: 20" in proposed_bytes(world, page)


def test_pasting_over_everything_takes_the_line_ends_of_what_was_pasted(world, page):
    content = world.draft(HARMLESS).read_text()
    page.goto(PROPOSE)
    choose_file(page, b"\xef\xbb\xbf" + world.source().read_bytes().replace(b"\n", b"\r\n"))
    expect(page.get_by_text("The file keeps its line ends")).to_be_visible()
    editor(page).press("Control+a")
    paste(page, content)
    assert proposed_bytes(world, page) == content.encode()


def test_editing_keeps_each_line_end_and_the_byte_order_mark(empty, page):
    installed = "\ufeff" + base(LOOP).replace("\n", "\r\n").replace("caps:\r\n", "caps:\n")
    empty.install(spec=installed)
    page.goto(PROPOSE)
    retype(page, HARMLESS[0], f"{HARMLESS[1]}\n  # new")
    assert proposed_bytes(empty, page) == installed.replace(HARMLESS[0], f"{HARMLESS[1]}\r\n  # new").encode()


def test_a_file_is_proposed_byte_for_byte_or_refused_with_a_way_out(world, page):
    content = b"\xef\xbb\xbf" + world.draft(HARMLESS).read_bytes().replace(b"\n", b"\r\n") + "# café".encode()
    page.goto(PROPOSE)
    choose_file(page, content[3:].decode().encode("latin-1"))
    expect(page.get_by_text("spec.yaml is not UTF-8")).to_be_visible()
    choose_file(page, content + b"#" * 70_000)
    expect(page.get_by_text(f"loopyd evolve propose {LOOP} <file>")).to_be_visible()
    choose_file(page, content + b'"' * 40_000)
    expect(page.get_by_text(re.compile(r"of 41,\d+ bytes takes 8\d,\d+ to send"))).to_be_visible()
    choose_file(page, content)
    expect(page.get_by_text("No gates raised")).to_be_visible()
    assert proposed_bytes(world, page) == content
