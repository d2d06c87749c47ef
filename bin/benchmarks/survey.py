"""Every other command, route and page, in the new store and in the large one."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from benchmarks import inputs
from benchmarks.inputs import LOOP, SPEC
from benchmarks.scale import EVOLUTION, HEADER, compared
from benchmarks.stores import BUSY
from benchmarks.subject import Client, Subject
from benchmarks.timing import Job, Timer, just, table

FIXTURE = {
    "scenario": "green",
    "effect_results": [{"state": "green", "errors": 0}],
    "expect": {"status": "completed", "agent_calls": 0},
}

# Commands that `;` joins are timed together, because the later ones undo the first.
COMMANDS = (
    "--version",
    "list",
    "evolve show {loop} {candidate} --diff",
    "evolve list {loop} --json",
    "evolve diff {loop} original {candidate}",
    "evolve approve {loop} {candidate} --reason r --dry-run",
    "evolve reject {loop} {candidate} --reason r; audit redact {loop} {candidate} --reason r",
    "evolve propose {loop} --from {candidate}",
    "evolve outcomes {busy}",
    "check {source} {draft}",
    "gates",
    "uninstall {loop}; install {artifact}",
    "fixtures add {loop} {fixture}; fixtures list {loop}; fixtures remove {loop} green",
    "policy set {loop} second-person off; policy show {loop}",
    "token create t --role viewer; token list; token revoke t",
    "exec {loop} -- true",
    "exec {edit} -- cp {draft} loop.source.yaml; evolve adopt {edit}; evolve restore {edit} --reason r",
    "rebuild {built}",
    "up --background --port 0; status; ui; down",
    "audit head",
    "audit log --json",
    "audit verify",
    "audit backup {backup}",
    "audit import",
)
ROUTES = (
    "/health",
    "/gates",
    "/loops",
    f"/loops/{LOOP}",
    f"{EVOLUTION}/candidates",
    f"{EVOLUTION}/candidates/{{candidate}}",
    f"{EVOLUTION}/revisions/installed",
    f"{EVOLUTION}/diff?base=original&to={{candidate}}",
    f"/loops/{BUSY}/evolution/outcomes",
)
PAGES = ("/", f"/loops/{LOOP}", f"/loops/{LOOP}/candidates/{{candidate}}", f"/loops/{LOOP}/propose", "/gates")

_backups = count()


def report(small: Subject, large: Subject, timer: Timer) -> None:
    stores = (small, large)
    for subject in stores:
        (subject.folder / "fixture.json").write_text(json.dumps(FIXTURE))
        (subject.folder / "artifacts/watch-3/loop.lock").write_text(
            '{"loop_id": "watch-3", "factory_version": "0.7.1"}'
        )
        subject.run("policy", "set", "watch-3", "rebuild", "true", "--reason", "benchmark")
    commands = (
        compared(_label(line), timer.medians([_command(each, line) for each in stores])) for line in COMMANDS
    )
    table("Other commands.", HEADER, commands)

    with small.serving() as first, large.serving() as second:
        served = [(client, client.propose(LOOP, inputs.new_exit())) for client in (first, second)]
        routes = (
            compared(
                f"`GET {path}`",
                timer.medians([just(client.call, path.format(candidate=name)) for client, name in served]),
            )
            for path in ROUTES
        )
        table("Other routes.", HEADER, routes)
        if chromium := shutil.which("chromium"):
            table(
                "Pages, from the request until their content stands.", HEADER, _pages(chromium, served, timer)
            )
        else:
            print("\nPages were not timed: chromium is not installed.")


def _label(line: str) -> str:
    """The commands and their flags, without the placeholders."""
    return (
        "`"
        + " ".join(word for word in line.replace(";", " ;").split() if "{" not in word)
        .replace(" ;", ";")
        .replace(" --reason r", "")
        + "`"
    )


def _command(subject: Subject, line: str) -> Job:
    def prepare() -> partial[None]:
        artifact = subject.folder / "artifacts" / LOOP
        values = {
            "loop": LOOP,
            "busy": BUSY,
            "edit": "watch-2",
            "built": "watch-3",
            "candidate": subject.propose(LOOP, inputs.fresh()) if "{candidate}" in line else "",
            "artifact": artifact,
            "source": artifact / "loop.source.yaml",
            "draft": subject.draft(inputs.fresh(SPEC)),
            "fixture": subject.folder / "fixture.json",
            "backup": subject.folder / f"backup-{next(_backups)}",
        }
        return partial(
            run, [[word.format(**values) for word in command.split()] for command in line.split(";")]
        )

    def run(commands: list[list[str]]) -> None:
        for words in commands:
            subject.run(*words)

    return prepare


def _pages(chromium: str, served: Sequence[tuple[Client, str]], timer: Timer) -> Iterator[list[str]]:
    from playwright.sync_api import Page, sync_playwright

    def load(page: Page, url: str) -> None:
        page.goto(url)
        page.wait_for_selector("#view:not([hidden]) h1")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tabs = [(browser.new_page(), client.link, name) for client, name in served]
        for page, link, _ in tabs:
            page.goto(link)
        for path in PAGES:
            jobs = [
                just(load, page, link.split("/?")[0] + path.format(candidate=name))
                for page, link, name in tabs
            ]
            yield compared(f"`{path}`", timer.medians(jobs))
        browser.close()
