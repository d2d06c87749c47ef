"""What a person does on the page."""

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
