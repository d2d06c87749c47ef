from playwright.sync_api import expect

from tests.corpus import base
from tests.web.steps import LOOP_PAGE, button, choose_file, editor, retype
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
    expect(page.get_by_text("Another revision was installed since you began")).to_be_visible()
    page.reload()
    assert "HEREslep" in editor(page).input_value()
    button(page, "Start over").click()
    expect(editor(page)).to_have_value(world.source().read_text())
    button(page, "Bring back my draft").click()
    assert "HEREslep" in editor(page).input_value()
    assert len(world.statuses()) == 1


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
    choose_file(page, content)
    expect(page.get_by_text("No gates raised")).to_be_visible()
    assert proposed_bytes(world, page) == content
