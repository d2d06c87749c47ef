"""Every route, MCP tool and page, in the new store and in the large one."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial

from playwright.sync_api import Page, sync_playwright

from benchmarks import agent, jobs
from benchmarks.stores import BUSY, LOOP, PAGE, Store
from benchmarks.subject import Client, evolution
from benchmarks.timing import Job, Stopwatch, Timer, compare, just

HERE = evolution(LOOP)
READS = (
    "/health",
    "/session",
    "/gates",
    "/loops",
    f"/loops?limit={PAGE}",
    f"/loops/{LOOP}",
    f"/inbox?limit={PAGE}",
    f"{HERE}/candidates",
    f"{HERE}/candidates?limit={PAGE}",
    f"{HERE}/candidates?limit={PAGE}&lean=true",
    f"{HERE}/candidates?limit={PAGE}&lean=true&status=candidate",
    f"{HERE}/candidates?limit={PAGE}&lean=true&status=superseded",
    f"{HERE}/candidates/{{candidate}}",
    f"{HERE}/revisions?limit={PAGE}",
    f"{HERE}/revisions/installed",
    f"{HERE}/diff?base=original&to={{candidate}}",
    f"{HERE}/drift",
    f"{HERE}/history",
    f"{evolution(BUSY)}/outcomes",
    "/audit",
    "/audit?gate=budget-tokens",
    "/audit/csv",
)
# Requests that `;` joins are timed together, because the later ones undo the first.
WRITES = (
    f"{HERE}/check",
    f"{HERE}/candidates",
    f"{HERE}/candidates/{{candidate}}/repropose",
    f"{HERE}/candidates/{{candidate}}/withdraw",
    f"{HERE}/reject",
    f"{HERE}/candidates/{{candidate}}/actions; {HERE}/keep; {HERE}/rollback",
    f"/loops/{BUSY}/hold; /loops/{BUSY}/release",
    f"/loops/{BUSY}/retire",
)
TOOLS = ("read_spec", "read_outcomes", "read_history", "list_candidates")
PAGES = (
    "/",
    "/inbox",
    "/audit",
    "/gates",
    *(f"/loops/{LOOP}{tab}" for tab in ("", "/revisions", "/timeline", "/compare", "/spec", "/propose")),
    f"/loops/{LOOP}/candidates/{{candidate}}",
    f"/loops/{BUSY}/revisions",
)


def routes(stores: Sequence[Store], timer: Timer) -> None:
    def rows() -> Iterator[tuple[str, list[Job]]]:
        for method, lines, job in (("GET", READS, _read), ("POST", WRITES, _write)):
            for line in lines:
                yield f"`{method} {line.replace(HERE, '…')}`", [partial(job, *each, line) for each in both]
        with ExitStack() as stack:
            calls = [stack.enter_context(agent.connected(*each)) for each in both]
            yield "MCP `list_loops`", [just(call, "list_loops") for call in calls]
            for tool in TOOLS:
                yield f"MCP `{tool}`", [just(partial(call, tool, loop=LOOP)) for call in calls]

    with _serving(stores) as both:
        compare(rows(), timer)


def pages(stores: Sequence[Store], timer: Timer) -> None:
    """From the request until the content stands."""

    def load(page: Page, url: str) -> None:
        page.goto(url)
        page.wait_for_selector("#view:not([hidden]) h1")

    if not (chromium := shutil.which("chromium")):
        print("\nPages were not timed: chromium is not installed.")
        return
    with _serving(stores) as both, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tabs = []
        for store, client in both:
            load(page := browser.new_page(), client.link)
            tabs.append((page, client.origin, client.propose(LOOP, next(store.drafts)).id))
        rows = (
            (
                f"`{path}`",
                [just(load, page, origin + path.format(candidate=name)) for page, origin, name in tabs],
            )
            for path in PAGES
        )
        compare(rows, timer)
        browser.close()


@contextmanager
def _serving(stores: Sequence[Store]) -> Iterator[list[tuple[Store, Client]]]:
    with ExitStack() as stack:
        yield [(store, stack.enter_context(store.serving())) for store in stores]


def _read(store: Store, client: Client, path: str, timed: Stopwatch) -> None:
    """After a change, so that no cache can answer."""
    made = client.propose(LOOP, next(store.drafts))
    with timed():
        client.call(path.format(candidate=made.id))
    client.reject(LOOP, made)  # Or the inbox would grow with every row.


def _write(store: Store, client: Client, line: str, timed: Stopwatch) -> None:
    made, why = client.propose(LOOP, next(store.drafts)), {"reason": "benchmark"}
    draft = {"yaml": next(store.drafts)}
    bodies = {
        "check": draft,
        "candidates": draft,
        "reject": why | {"candidates": [made.id]},
        "actions": why | {"action": "activate", "waivers": made.gates, "for": "1d"},
        "retire": why | {"run": store.new_run() if "retire" in line else ""},
    }
    with jobs.overtaken(client, LOOP, store.spec) if "repropose" in line else nullcontext(), timed():
        for path in line.split("; "):
            client.call(path.format(candidate=made.id), bodies.get(path.rpartition("/")[2], why))
