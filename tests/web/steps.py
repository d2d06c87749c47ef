"""What a person does on the page."""

from playwright.sync_api import expect

from tests.api.client import named_token
from tests.world import LOOP

LOOP_PAGE = f"/loops/{LOOP}"


def review(page, candidate):
    page.goto(f"{LOOP_PAGE}/candidates/{candidate}")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def link(scope, name):
    return scope.get_by_role("link", name=name, exact=True)


def sign(scope, name, reason):
    scope.get_by_label("Your name").fill(name)
    scope.get_by_label("Reason").fill(reason)


def editor(page):
    return page.get_by_role("textbox", name="Candidate YAML")


def retype(page, old, new):
    editor(page).fill(editor(page).input_value().replace(old, new))


def choose_file(page, content):
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a file").click()
    chooser.value.set_files({"name": "spec.yaml", "mimeType": "text/yaml", "buffer": content})


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    editor(page).press("Control+v")


def sign_in_as(page, world, name, role, *loops):
    page.goto(f"/?token={named_token(world, name, role, *loops)}")
    expect(page.locator(".who")).to_contain_text(name)


def notice(page, words):
    return page.locator(".notice", has_text=words)


def dialog(page):
    return page.get_by_role("dialog")


def decide(page, opener, words, name="alice", reason="it is time"):
    """Through a dialog."""
    button(page, opener).click()
    sign(dialog(page), name, reason)
    button(dialog(page), words).click()
    expect(dialog(page)).to_be_hidden()
